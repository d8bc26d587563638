"""Where the server is, and what the environment says about using it."""

import math
import os
from dataclasses import dataclass, field
from ipaddress import ip_address

from httpx2 import URL, InvalidURL

from gistline.errors import UsageError

KEY = "GISTLINE_API_KEY"
TIMEOUT = "GISTLINE_TIMEOUT"
CONCURRENCY = "GISTLINE_CONCURRENCY"


@dataclass(frozen=True)
class Settings:
    url: URL = field(repr=False)  # its query may hold a secret too
    key: str = field(repr=False)
    timeout: float  # seconds for one request
    concurrency: int

    @classmethod
    def of(cls, address: str) -> "Settings":
        url = _base_url(address)
        return cls(url, _key(url), _positive(TIMEOUT, 300), math.ceil(_positive(CONCURRENCY, 4)))

    @property
    def shown(self) -> str:
        return str(self.url.copy_with(query=None))

    @property
    def is_local(self) -> bool:
        try:
            address = ip_address(self.url.host)
        except ValueError:
            return self.url.host.rstrip(".").rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified  # servers announce themselves as 0.0.0.0

    def endpoint(self, name: str) -> URL:
        return self.url.copy_with(path=f"{self.url.path}/{name}")


def _base_url(address: str) -> URL:
    """People give the bare host, the API's root, or the whole endpoint."""
    broken = UsageError("The server's URL is broken. Write it like http://localhost:11434/v1.")
    try:
        url = URL(address.strip())
    except InvalidURL:
        raise broken from None
    if url.userinfo:
        raise UsageError(f"The server's URL holds a password, which others could see. Put the key in {KEY}.")
    if not url.host or not 0 <= (url.port or 0) < 2**16:
        raise broken
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1", fragment=None)


def _key(url: URL) -> str:
    # Many shells hold OpenAI's key, which no other server should get.
    is_openai = (url.scheme, url.host) == ("https", "api.openai.com")
    name = "OPENAI_API_KEY" if is_openai and not os.environ.get(KEY) else KEY
    key = os.environ.get(name, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{name} has characters that no key has. Set it to the key alone.")
    return key


def _positive(name: str, default: float) -> float:
    try:
        value = float(os.environ.get(name) or default)
    except ValueError:
        value = 0
    if not 0 < value < math.inf:
        raise UsageError(f"{name} must be a number above 0, such as {default}.")
    return value
