"""Keeps a player's address for notices from reaching the host's own network.

It judges each connection as it is made, so neither a redirect nor a name that resolves differently later gets past it.
"""

import ipaddress
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

#: What was refused while one notice was sent. Apprise hands it on to its own threads.
REFUSED = ContextVar[list[object]]("refused")
_PUBLIC_IPV6 = ipaddress.ip_network("2000::/3")
# A gateway would deliver these to an address inside, or they are for the network's own protocols.
_SPECIAL = tuple(map(ipaddress.ip_network, ("2002::/16", "2001::/23", "192.0.0.0/24", "224.0.0.0/4")))


class Guard:
    def __init__(self, allowed_hosts: Iterable[str]) -> None:
        self.allowed_hosts = tuple(allowed_hosts)

    def install(self) -> None:
        """For the rest of this process."""
        sys.addaudithook(self._audit)

    def permits(self, host: str, port: int) -> bool:
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            # The system would resolve a name after we have looked.
            return False
        address = getattr(address, "ipv4_mapped", None) or address
        is_public = address.is_global and (address.version == 4 or address in _PUBLIC_IPV6)
        if is_public and not any(address in network for network in _SPECIAL) and not _is_this_machine(str(address)):
            return True
        return any(self._is_named(allowed, str(address), port) for allowed in self.allowed_hosts)

    def _is_named(self, allowed: str, address: str, port: int) -> bool:
        named = urlsplit(f"//{allowed}")
        with suppress(OSError):
            found = socket.getaddrinfo(named.hostname, port) if named.port in (None, port) else ()
            return any(each[4][0] == address for each in found)
        return False

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.connect" and not (isinstance(target := arguments[1], tuple) and self.permits(*target[:2])):
            REFUSED.get([]).append(target)
            raise PermissionError("That address is not public.")


def _is_this_machine(address: str) -> bool:
    """A connection to its own public address would pass by its firewall. Only such an address can be bound."""
    with (
        suppress(OSError),
        socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET, socket.SOCK_DGRAM) as probe,
    ):
        probe.bind((address, 0))
        return True
    return False
