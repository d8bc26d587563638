"""How much the service takes on."""

from dataclasses import dataclass

from starlette.exceptions import HTTPException

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    upload: int = 100 * MEGABYTE  # a recording, or an export with its media
    text: int = 10 * MEGABYTE  # a JSON body, or the text in an upload: over a hundred hours of speech
    waiting: int = 64  # requests, in each lane

    @property
    def held(self) -> int:
        """The bodies of all requests under way, which are kept in memory."""
        return 4 * max(self.upload, self.text)


def refuse_above(limit: int, size: int) -> None:
    if size > limit:
        remedy = "Split the conversation, or summarize it with the gistline command"
        raise HTTPException(413, f"It is larger than the {limit / MEGABYTE:g} MB that the service takes. {remedy}.")


def overloaded() -> HTTPException:
    return HTTPException(429, "The service is busy. Try again in a few seconds.", {"Retry-After": "5"})
