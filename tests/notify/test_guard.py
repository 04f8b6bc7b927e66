"""The guard's judgement, with a fake resolver. No connection is made."""

import socket

import pytest

from splendor_pbem.notify import guard
from splendor_pbem.notify.guard import Guard


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "::", "fe80::1", "fd00::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "a.name"),
        *("64:ff9b:1::a00:1", "::ffff:0:a00:1", "192.0.0.8", "5f00::1", "ff02::1"),
    ],
)
def test_an_address_that_is_not_public_is_refused(address):
    assert not Guard([]).permits(address, 443)


@pytest.mark.parametrize("is_own", [False, True])
def test_a_public_address_is_permitted_unless_it_is_this_machines(monkeypatch, is_own):
    monkeypatch.setattr(guard, "_is_this_machine", lambda address: is_own)

    assert Guard([]).permits("93.184.216.34", 443) != is_own


def test_a_named_host_is_permitted_at_its_port_and_at_the_address_that_it_has_now(monkeypatch):
    answers = {"ntfy.lan": "10.0.0.5"}
    monkeypatch.setattr(socket, "getaddrinfo", lambda name, port: [(0, 0, 0, "", (answers[name], port))])
    named, tried = Guard(["ntfy.lan:8080"]), [("10.0.0.5", 8080), ("10.0.0.5", 22), ("10.0.0.6", 8080)]
    assert [named.permits(*each) for each in tried] == [True, False, False]

    answers["ntfy.lan"] = "10.0.0.6"

    assert [named.permits(*each) for each in tried] == [False, False, True]
