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
# These carry an IPv4 address inside, which a gateway would deliver to.
_TRANSLATED = tuple(map(ipaddress.ip_network, ("::/96", "64:ff9b::/96", "2002::/16", "2001::/32")))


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
        is_special = address.is_multicast or getattr(address, "is_site_local", False)
        if address.is_global and not is_special and not any(address in network for network in _TRANSLATED):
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
