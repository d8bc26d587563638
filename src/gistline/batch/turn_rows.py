"""Gathering a table's turns into conversations, on disk, because a log interleaves them."""

import pickle
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from gistline.errors import InputError
from gistline.readers.dates import DATE
from gistline.readers.fields import Record
from gistline.readers.records import Layout, are_conversation_ids, as_id
from gistline.readers.rows import Row
from gistline.readers.source import Source
from gistline.readers.times import read_times

_IN_ORDER = "SELECT {id}, place, record FROM turns ORDER BY min(rowid) OVER (PARTITION BY {id}), rowid"


class Group(NamedTuple):
    place: str  # of its first row
    id: str
    records: list[Record]
    columns: Record  # those that describe the whole conversation
    date_order: str | None


def conversations(rows: Iterable[Row], layout: Layout, source: Source) -> Iterator[Group | Row]:
    """The rows that failed, then the conversations in order of their first turn."""
    with closing(sqlite3.connect("")) as table:  # a nameless file that goes with the process
        table.execute("CREATE TABLE turns (conversation BLOB, id BLOB, place TEXT, record BLOB)")
        ids = dict.fromkeys(("conversation", "id"), source.id)
        filled = dict.fromkeys(ids, 0)
        days: set[str] = set()
        for row in rows:
            if isinstance(row.record, InputError):
                yield row
                continue
            for part in ids:
                if cell := as_id(layout.cell(row.record, part)):  # merged cells hold it in their first row only
                    ids[part] = cell
                    filled[part] += 1
            days.update(_days(row.record, layout))
            keys = (id.encode(errors="replace") for id in ids.values())
            table.execute("INSERT INTO turns VALUES (?, ?, ?, ?)", (*keys, row.place, pickle.dumps(row.record)))
        (distinct,) = table.execute("SELECT count(DISTINCT id) FROM turns").fetchone()
        by = "id" if not filled["conversation"] and are_conversation_ids(distinct, filled["id"]) else "conversation"
        order = source.options.date_order or _date_order(sorted(days))
        for id, found in groupby(table.execute(_IN_ORDER.format(id=by)), itemgetter(0)):
            turns = list(found)
            records = [pickle.loads(record) for _, _, record in turns]
            yield Group(turns[0][1], id.decode(), records, _shared_columns(records, layout), order)


def _days(record: Record, layout: Layout) -> Iterator[str]:
    for part in ("date", "time", "start"):
        if isinstance(cell := layout.cell(record, part), str) and (day := re.match(DATE, cell.strip())):
            yield day[0]


def _date_order(days: list[str]) -> str | None:
    """A conversation's own dates seldom show whether the day comes first, but the whole file's do."""
    possible = []
    for order in ("dmy", "mdy"):
        with suppress(InputError):
            read_times(days, order)
            possible.append(order)
    return possible[0] if len(possible) == 1 else None


def _shared_columns(records: list[Record], layout: Layout) -> Record:
    """Those with one value in all the public rows that fill them."""
    of_turns = {name for part, name in layout.columns.items() if part != "conversation"}
    shared: dict[str, object] = {}
    for record, private in zip(records, layout.privacy(records), strict=True):
        for name, value in record.items():
            if not private and value not in (None, "") and shared.setdefault(name, value) != value:
                of_turns.add(name)
        of_turns.add(layout.name(record, "text") or "")
    return {name: value for name, value in shared.items() if name not in of_turns}
