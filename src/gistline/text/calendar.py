"""Names of days and months, and phrases that say when something is due."""

import re

from gistline.text.words import word_set

MONTHS = word_set("january february march april may june july august september october november december")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
NEAR_DAYS = word_set("today tonight tomorrow yesterday")
FULL_NAMES = (
    {name[:length]: name for name in MONTHS | WEEKDAYS for length in (3, 4, 5, 9)}
    | {f"{name}s": name for name in WEEKDAYS}
    | {name: name for name in NEAR_DAYS}
    | dict.fromkeys(["tmrw", "tmr", "tmw", "tomoz", "2moro", "tommorow", "tomorow", "tommorrow"], "tomorrow")
    | {"tonite": "tonight", "2day": "today", "weds": "wednesday"}
)

_COUNT = r"(?:\d+|an?|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|twenty|thirty)"
_DAY = r"(?:\d{1,2}(?:st|nd|rd|th)?|(?:twenty[- ]|thirty[- ])?(?:first|second|third|[a-z]+th(?<!with)))"
_MONTH = rf"(?:{'|'.join(sorted(MONTHS - {'may'}))}|(?-i:May))"
_PERIOD = r"(?:morning|afternoon|evening|night|day|week|weekend|month|quarter|year|sprint|meeting)"
_WHEN = "|".join(
    [
        rf"(?:(?:next|this) )?(?:{'|'.join(sorted(WEEKDAYS))}|today|tonight|tomorrow)(?!['’]s)(?: {_PERIOD})?",
        rf"(?:the )?{_DAY} (?:of )?{_MONTH}|{_MONTH}(?: (?:the )?{_DAY})?|the \d{{1,2}}(?:st|nd|rd|th)",
        r"\d{4}-\d\d-\d\d|\d{1,2}(?::\d\d)? ?[ap]\.?m|\d{1,2}:\d\d|noon|midnight|EO[DWM]",
        rf"(?:the )?end of (?:the |this |next )?(?:{_PERIOD}|{_MONTH})|(?:next|this) {_PERIOD}",
        rf"(?:with)?in {_COUNT}(?: to {_COUNT})? (?:working |business )?(?:minute|hour|day|week|month|year)s?",
    ]
)
_DUE = re.compile(
    rf"(?:\b(by|before|instead of|not|from|last) (?:on )?)?\b((?:{_WHEN})(?:,? (?:at |on )?(?:{_WHEN}))*)\b",
    re.IGNORECASE,
)


def due_date(sentence: str) -> str | None:
    """The words that say when, as they stand in the sentence. A deadline wins over other dates."""
    found = [((match[1] or "").lower(), match[2]) for match in _DUE.finditer(sentence)]
    deadlines = [when for lead, when in found if lead in ("by", "before")]
    return next(iter(deadlines + [when for lead, when in found if not lead]), None)
