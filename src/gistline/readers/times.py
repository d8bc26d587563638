"""Offsets, times of day and dates, in the spellings of many locales.

What one value means often shows only in the others, so all the values of a file are read together.
"""

import math
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from gistline.errors import InputError
from gistline.readers.dates import DATE, read_dates
from gistline.readers.messages import DAY, When

_MORNING = r"a\.? ?m\.?|vorm\.|morgens|vormittags|上午|凌晨|早上|清晨|午前|오전|ص|ÖÖ|π\.μ\.|SA|PG|fm|ap\.|पूर्वाह्न"
_AFTERNOON = (
    r"p\.? ?m\.?|nachm\.|nachmittags|abends|下午|晚上|傍晚|午後|오후|م|ÖS|μ\.μ\.|CH|PTG|em|ip\.|अपराह्न"
    r"|d(?:e la|a) (?:tarde|noche|noite)"
)
_NOON = "中午|mittags"
_HALF_DAY = rf"(?i:{_MORNING}|{_AFTERNOON}|{_NOON}|d(?:e la|a) (?:mañana|manhã|madrugada))"

OFFSET = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?"
CLOCK = rf"(?:{_HALF_DAY} ?)?\d\d?(?:[:.]| h )\d\d(?:[:.]\d\d(?:[.,]\d{{1,9}})?)?(?: ?{_HALF_DAY}(?!\w))?"
_ZONE = r"(?: ?(?:Z|UTC|GMT)?(?:[+-]\d\d(?::?\d\d)?)?)"
_BETWEEN = r"(?: г\.)?(?:T|[,،]? {1,2}(?:(?:at|um|à|às|a las|klo|kl\.|-) )?)"
DATE_AND_CLOCK = rf"(?:(?:{DATE}){_BETWEEN}{CLOCK}(?: ч\.| Uhr)?{_ZONE}|{CLOCK}, (?:{DATE}))"
STAMP = rf"(?:{DATE_AND_CLOCK}|\d{{1,3}}:\d\d(?::\d\d)?(?:[.,]\d{{1,9}})?(?: ?(?i:[ap]\.?m\b\.?))?)"

_NUMBER = re.compile(r"([-+]?\d+(?:[.,]\d*)?(?:e[-+]?\d+)?) ?s?", re.IGNORECASE)
_NOTHING = {"", "-", "n/a", "na", "nan", "nat", "null", "none", "#n/a"}
_EARLIEST_CLOCK = 5  # a first stamp of 5:00:00 or later is a time of day: no recording opens so late
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = (30_000, 60_000)  # 1982 to 2064


@lru_cache
def pattern(expression: str) -> re.Pattern[str]:
    """Expressions that hold a date are slow to compile, so each waits until a file needs it."""
    return re.compile(expression)


def offset(stamp: str) -> float:
    """Seconds in `m:ss` or `h:mm:ss`, with or without a fraction."""
    seconds = 0.0
    for field in stamp.replace(",", ".").split(":"):
        seconds = seconds * 60 + float(field)
    return seconds


def number(value: object) -> float | None:
    if isinstance(value, str):
        match = _NUMBER.fullmatch(value.strip())
        value = float(match[1].replace(",", ".")) if match else None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e20:
        return float(value)
    return None


def time_of_day(stamp: str) -> time:
    hour, minute, second, fraction = [*re.findall(r"\d+", stamp), "0", "0"][:4]
    hours = int(hour)
    if words := re.sub(r"[\d:.,]*\d(?: h )?", "", stamp).strip():
        if pattern(f"(?i){_NOON}").fullmatch(words):
            hours += 12 * (hours < 6)
        else:
            hours = hours % 12 + 12 * bool(hours > 12 or pattern(f"(?i){_AFTERNOON}").fullmatch(words))
    return time(0 if hours == 24 else hours, int(minute), int(second), int(fraction.ljust(6, "0")[:6]))


def read_times(
    values: Sequence[object],
    date_order: str | None = None,
    *,
    per_second: int | None = None,
    clock: bool | None = None,
    likely_order: str | None = None,
    chronological: bool = False,
) -> list[When]:
    """Read all the times of a file.

    Numbers are offsets with `per_second` units to the second, if that is given. `clock` says whether
    `10:02:03` is a time of day. The last two settle the order of day and month where the dates do not.
    """
    if all(value is None for value in values):
        return [None] * len(values)
    reader = _Reader(values, per_second, clock)
    times: list[When] = []
    for value in values:
        try:
            times.append(reader.read(value, len(times)))
        except (ValueError, OverflowError):
            raise InputError(
                f"{str(value)[:40]!r} is not a time or a date. Write it as seconds, as 0:12:30 or as 2025-01-31 14:05."
            ) from None
    if not reader.days:
        return times
    days = read_dates(list(reader.days.values()), date_order, likely_order, chronological)
    for index, day in reader.days.items():
        if days and isinstance(at := times[index], time):
            times[index] = datetime.combine(days[day], at)
    return times


class _Reader:
    def __init__(self, values: Sequence[object], per_second: int | None, clock: bool | None) -> None:
        self.values = values
        self.per_second = per_second
        self.clock = clock
        self.serials: bool | None = None
        self.days: dict[int, str] = {}  # the dates as written, by the value's index
        self.clocks: dict[str, time] = {}
        self.dated = pattern(
            rf"(?:[A-Z][a-z]{{2,8}}, )?(?P<day>{DATE})"
            rf"(?:{_BETWEEN}(?P<clock>{CLOCK})(?: ч\.| Uhr| [A-Z]{{1,3}}T)?(?P<zone>{_ZONE}))?"
            rf"|(?P<first_clock>{CLOCK}), (?P<last_day>{DATE})"
        )

    def read(self, value: object, index: int) -> When:
        if self.days and isinstance(value, str) and (match := self.dated.fullmatch(value)):
            return self._from_dated(match, index)  # the short way, for the million stamps of a chat
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return None
        if isinstance(value, datetime):
            return value
        if isinstance(value, date):
            return datetime.combine(value, time())
        if isinstance(value, timedelta):
            return value.total_seconds()
        stamp = str(value).strip()
        if stamp.lower() in _NOTHING:
            return None
        if (amount := number(stamp)) is not None:
            return self._from_number(amount)
        if stamp[4:5] == "-":
            with suppress(ValueError):
                return datetime.fromisoformat(stamp)
        if pattern(OFFSET).fullmatch(stamp):
            return self._time_of_day(stamp) if self._is_clock(stamp) else offset(stamp)
        if match := self.dated.fullmatch(stamp):
            return self._from_dated(match, index)
        if pattern(CLOCK).fullmatch(stamp):
            return self._time_of_day(stamp)
        raise ValueError(stamp)

    def _from_dated(self, match: re.Match[str], index: int) -> time:
        day, clock, zone, first_clock, last_day = match.groups()
        self.days[index] = sys.intern(day or last_day)
        return self._time_of_day(clock or first_clock or "0:00", zone)

    def _time_of_day(self, stamp: str, zone: str | None = None) -> time:
        if stamp not in self.clocks:
            self.clocks[stamp] = time_of_day(stamp)
        if zone and (zone := zone.strip()):
            return self.clocks[stamp].replace(tzinfo=time.fromisoformat(f"00:00{zone.lstrip('UTCGM') or 'Z'}").tzinfo)
        return self.clocks[stamp]

    def _is_clock(self, first: str) -> bool:
        if self.clock is None:
            stamps = [text for value in self.values if pattern(OFFSET).fullmatch(text := str(value).strip())]
            self.clock = int(first.split(":")[0]) >= _EARLIEST_CLOCK and all(
                int(stamp.split(":")[0]) < 24 and stamp.count(":") == first.count(":") for stamp in stamps
            )
        return self.clock

    def _from_number(self, amount: float) -> When:
        if amount >= 1e8:  # since 1970, in seconds or some thousandth of them
            while amount >= 1e11:
                amount /= 1000
            return datetime.fromtimestamp(amount, UTC)
        if self.serials is None:
            amounts = [amount for amount in map(number, self.values) if amount is not None]
            low, high = _SPREADSHEET_DAYS
            self.serials = not self.per_second and all(low < amount < high for amount in amounts)
        if self.serials:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(amount * DAY))
        return amount / (self.per_second or 1)
