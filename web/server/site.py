"""How users reach the server."""

import ipaddress
import secrets
import socket
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from kg.settings import ServerSettings


@dataclass(frozen=True)
class Site:
    """The server's public address, and who may read without an account."""

    is_local: bool = True  # it listens on loopback, and no proxy stands in front
    public_read: bool = False
    url: str = ""  # if it is reached by a name or through a proxy
    link_token: str = ""  # of the login link, which works until there is an account

    @classmethod
    def of(cls, settings: ServerSettings) -> "Site":
        is_local = ipaddress.ip_address(settings.host).is_loopback and not settings.url
        return cls(is_local, settings.public_read, settings.url, secrets.token_urlsafe(24) if is_local else "")

    @cached_property
    def name(self) -> str | None:
        """The one that it answers to, besides localhost and addresses."""
        return None if self.is_local else urlsplit(self.url).hostname or socket.gethostname().lower()

    @cached_property
    def is_https(self) -> bool:
        return urlsplit(self.url).scheme == "https"

    @cached_property
    def root(self) -> str:
        """The path that it is under, such as /ontology. Else empty."""
        return urlsplit(self.url).path
