"""Calendar dates, and whether the day or the month comes first."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import groupby, pairwise

from gistline.errors import InputError
from gistline.readers.source import log

ORDERS = ("dmy", "mdy", "ymd")

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?i:(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?)"
DATE = (
    r"\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4}\.?|\d\d?/\d\d?|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]"
    rf"|\d\d?[ -]{_MONTH},?[ -]\d\d(?:\d\d)?|{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
)
_LEAP_YEAR = "2000"
_BUDDHIST_ERA = 543


def read_dates(
    written: Sequence[str], order: str | None, likely: str | None, chronological: bool
) -> dict[str, date] | None:
    """The date for each spelling; or None for a single day that cannot be named, whose times still count."""
    sequence = [day for day, _ in groupby(written)]
    distinct = list(dict.fromkeys(sequence))
    readings = {}
    for candidate in [order] if order else ORDERS:
        days = {day: found for day in distinct if (found := _date(day, candidate))}
        if len(days) == len(distinct):
            readings[candidate] = days
    if not readings:
        wrong = next((day for day in distinct if not _date(day, order or likely or "dmy")), distinct[0])
        raise InputError(
            f"{wrong!r} is not a date, or not in the order of the other dates. Correct it, or check --date-order."
        )
    if chronological:
        slips = {
            candidate: sum(days[first] > days[second] for first, second in pairwise(sequence))
            for candidate, days in readings.items()
        }
        if min(slips.get("dmy", 1), slips.get("mdy", 1)) == 0 or len(distinct) > 3:
            readings = {name: days for name, days in readings.items() if slips[name] == min(slips.values())}
    if len(readings) > 1:
        readings.pop("ymd", None)  # with a two-digit year it is rare, so it has to be the only reading
    first, *others = readings.values()
    if len(re.findall(r"\d+|[A-Za-z]{3,}", distinct[0])) == 2 and len(distinct) == 1:
        return None  # no year
    if all(other == first for other in others):
        return first
    if choice := "dmy" if "." in distinct[0] else likely:
        return readings[choice]
    doubt = f"{distinct[0]!r} could have the day or the month first. Pass --date-order dmy or --date-order mdy"
    if len(distinct) > 1:
        raise InputError(f"{doubt}.")
    log.warning("gistline: %s to keep the date. The times of day are read.", doubt)
    return None


def _date(written: str, order: str) -> date | None:
    fields = re.findall(r"\d+", written)
    if name := re.search("[A-Za-z]{3}", written):
        fields.insert(1, str(_MONTHS.index(name[0].lower()) + 1))
        order = "dmy"
    elif len(fields) == 2:
        fields.insert(0 if order == "ymd" else 2, _LEAP_YEAR)
    elif len(fields[0]) == 4:
        order = "ymd"
    year, month, day = (int(fields[order.index(part)]) for part in "ymd")
    if year < 100:
        year += 2000 if year < 80 else 1900
    try:
        return date(year - _BUDDHIST_ERA if year > 2400 else year, month, day)
    except ValueError:
        return None
