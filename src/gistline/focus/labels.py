"""Labelled focus: a CSV file of glances, or AMI's annotations."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from gistline.dialogue import UNKNOWN
from gistline.errors import InputError
from gistline.focus.table import Table
from gistline.focus.track import Glance
from gistline.readers.times import OFFSET, number, offset

COLUMNS = ("start", "end", "who", "target")
AMI_FILE = re.compile(r"(?:.*/)?(?P<meeting>[^/]+)\.(?P<who>[A-Z])\.foa\.xml")
AMI_ROLES = {
    "PM": "Project Manager",
    "ME": "Marketing Expert",
    "UI": "User Interface Designer",
    "ID": "Industrial Designer",
}


def table_glances(table: Table) -> Iterator[Glance]:
    for line, (start, end, who, target) in table.rows(COLUMNS):
        if not who:
            raise InputError(f"line {line} does not say who is looking. Mend or remove it.")
        glance = Glance(_seconds(start, f"line {line}"), _seconds(end, f"line {line}"), who, target)
        if glance.end < glance.start:
            raise InputError(f"line {line} ends at {end}, before its start at {start}. Mend or remove it.")
        yield glance


def ami_glances(layer: Element, who: str) -> Iterator[Glance]:
    """One `.foa.xml` file. People are named by their letters."""
    for place, look in enumerate(layer.iter("foa"), 1):
        start, end = (_seconds(look.get(edge, ""), f"entry {place}") for edge in ("starttime", "endtime"))
        if start < end:  # a few of the corpus's own entries run backwards
            yield Glance(start, end, who, look.get("nxt_agent") or look.get("place", UNKNOWN))


def ami_roles(layer: Element) -> dict[str, str]:
    """By letter, for those who are looked at."""
    return {look.attrib["nxt_agent"]: look.attrib["role"] for look in layer.iterfind("foa[@nxt_agent][@role]")}


def _seconds(text: str, where: str) -> float:
    seconds = offset(text) if re.fullmatch(OFFSET, text) else number(text)
    if seconds is None:
        raise InputError(f"{where}: {text[:40]!r} is not a time. Write it as seconds, or as 0:12:30.")
    return seconds
