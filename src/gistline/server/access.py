"""Who may use the service."""

import hmac
import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from starlette.exceptions import HTTPException
from starlette.requests import Request

_OPEN_PATHS = {"/", "/health", "/openapi.json"}  # they hold nothing of anyone's
_AUTHORITY = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::\d+)?")


@dataclass(frozen=True)
class Access:
    token: str | None = None
    names: frozenset[str] = frozenset()  # in lower case, by which the service is reached besides localhost

    def admit(self, request: Request) -> None:
        """Another site's page can make a browser call us: by its own name (DNS rebinding), or by ours."""
        host = request.headers.get("host", "").lower()
        if not self._is_ours(_name(host)):
            raise HTTPException(403, "The Host header is not this service's. Use localhost, or --allow-host NAME.")
        if (origin := request.headers.get("origin")) is not None:
            authority = origin.lower().partition("://")[2]
            if authority != host and _name(authority) not in self.names:
                raise HTTPException(403, "The Origin header is another site's. Call the service from your server.")
        if self.token and request.scope["path"] not in _OPEN_PATHS:
            scheme, _, given = request.headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode("latin-1"), self.token.encode()):
                challenge = {"WWW-Authenticate": "Bearer"}
                raise HTTPException(
                    401, "The token is missing or wrong. Send 'Authorization: Bearer TOKEN'.", challenge
                )

    def _is_ours(self, name: str) -> bool:
        # An address cannot be rebound, and a health probe knows no other name for us.
        return is_loopback(name) or name in self.names or bool(self.token and _address(name))


def is_loopback(name: str) -> bool:
    return address.is_loopback if (address := _address(name)) else name == "localhost"


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _name(authority: str) -> str:
    parts = _AUTHORITY.fullmatch(authority)
    return (parts["ipv6"] or parts["name"]) if parts else ""
