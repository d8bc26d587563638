"""How large an input may be. A busy group chat writes about a million messages in ten years."""

from gistline.errors import InputError

BYTES = 2_000_000_000  # of one file, and of all that is unpacked from it; recordings and media do not count
PIPED_BYTES = 500_000_000  # a pipe has no size to look at, so it is held in memory first
LINES = 10_000_000  # also rows, so that it bounds the turns
ROW_CHARACTERS = 50_000_000  # of one row of a streamed table, which may have any number of rows
COLUMNS = 2_000  # that a batch job carries along
CELLS = 20_000_000  # of a workbook
JSON_OBJECTS = 20_000_000  # exports spend several on a message

# Conversations pack to about a tenth, and archives made to exhaust memory to a thousandth.
PACKING_RATIO = 200
BYTES_AT_ANY_RATIO = 100_000_000


def refuse_above(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise InputError(f"it has more than {limit:,} {what}. Export a shorter period, or split the file.")


class Allowance:
    """What may still be unpacked from one file, by all the archives in it together."""

    def __init__(self, packed: int, most: int) -> None:
        self.limit = min(most, max(BYTES_AT_ANY_RATIO, packed * PACKING_RATIO))
        self.spent = 0

    def spend(self, size: int) -> None:
        self.spent += size
        refuse_above(self.limit, self.spent, "bytes when unpacked")
