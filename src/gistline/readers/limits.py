"""How large an input may be. A busy group chat writes about a million messages, or 100 MB, in ten years."""

from gistline.errors import InputError

MEGABYTE = 1_000_000
TEXT_BYTES = 500 * MEGABYTE  # one text file, or all that is unpacked from one archive
ARCHIVE_MEMBERS = 1_000_000
LINES = 10_000_000  # also rows, and so turns
JSON_DEPTH = 100


def refuse_above(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"it has more than {limit:,} {what}. Export a shorter period, or split the file.")
