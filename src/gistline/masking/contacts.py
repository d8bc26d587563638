"""E-mail addresses and phone numbers."""

import re
from collections.abc import Iterator, Sequence

from gistline.masking.digits import digit_runs, joined, masked

_EMAIL = re.compile(
    r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
    r"|\b\w{1,40}(?:(?:\.| dot | underscore )\w{1,40}){0,4} at (?:[\w-]{1,40} dot ){1,3}[a-z]{2,6}\b"
)
_PHONE_TALK = re.compile(r"phone|\b(?:call|ring|text|reach|tel|mobile|cell|fax)\b|my number", re.IGNORECASE)
_REFERENCE = re.compile(r"(?:\b(?:order|ticket|invoice|tracking|reference|case|serial)\b[\w :#]{0,14}|[#$€£]|[A-Z]-?)$")
_DATE_OR_AMOUNT = re.compile(
    r"(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)(?: \d\d?)?|\d{1,3}(?:,\d{3})+(?:\.\d+)?"
    r"|[12]\d{3}(?:[, –-]+[12]\d{3})+"
)
_LOCAL_PHONE = re.compile(r"\d{3}-\d{4}")


def _phones(text: str, asked: bool) -> Iterator[tuple[int, int]]:
    for run in digit_runs(0, text):
        _, start, end, digits = joined(run)
        if len(digits) < 7 or _DATE_OR_AMOUNT.fullmatch(text, start, end):
            continue
        before = text[max(0, start - 30) : start]
        if before.endswith(("+", "(")):
            yield start - 1, end
        elif not _REFERENCE.search(before[:-2].lower() + before[-2:]) and (
            asked or len(digits) >= 9 or _LOCAL_PHONE.fullmatch(text, start, end)
        ):
            yield start, end


def mask_contacts(texts: Sequence[str]) -> list[str]:
    """The texts of consecutive turns, with e-mail addresses and phone numbers masked."""
    shown = []
    asked_before = False
    for text in texts:
        asked = bool(_PHONE_TALK.search(text))
        spans = list(_phones(text, asked or asked_before))
        if "@" in text or " dot " in text:
            spans += (match.span() for match in _EMAIL.finditer(text))
        shown.append(masked(text, spans))
        asked_before = asked
    return shown


def mask_title(title: str) -> str:
    """A chat with a stranger is named after their number or address. Other long numbers in a title are ids."""
    return mask_contacts([title])[0] if re.search("[+@]", title) else title


def pseudonyms(labels: Sequence[str]) -> dict[str, str]:
    """Chats label strangers by number or address. Masks would make them all one person."""
    exposed = [label for label in labels if mask_contacts([label]) != [label]]
    return {label: f"Contact {number}" for number, label in enumerate(exposed, 1)}
