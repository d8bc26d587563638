"""The input's other columns get the same privacy as its conversations."""

import re
from decimal import Decimal

from gistline.dialogue import Dialogue, Turn
from gistline.masking.cards import mask_cards
from gistline.masking.contacts import mask_contacts, mask_title
from gistline.readers.fields import Record, as_text, keyword
from gistline.selection import Selection

_PRIVATE_NAME = re.compile(r"(?:private|internal)(?:note|comment|message|remark|text)s?$|^(?:private|internal)$")
_ID_NAME = re.compile(r"(?:\b|_)(?i:(?:uu)?id)$|[a-z]I[dD]$")
_PHONE_NAME = re.compile(r"phone|mobile|fax|callerid|msisdn|^(?:tel|cell|ani)$")
_FLAGS = {"", "true", "false", "yes", "no", "0", "1"}
_ECHO = 24  # letters from the start of a private turn, by which a copy of it is known


def echoes(columns: Record, dialogue: Dialogue, selection: Selection) -> list[str]:
    """The columns that repeat a private turn."""
    private = [keyword(turn.text)[:_ECHO] for turn in dialogue.turns if turn.private and not selection.include_private]
    if not private:
        return []
    letters = {name: "".join(filter(str.isalnum, str(value).casefold())) for name, value in columns.items()}
    return [
        name
        for name, text in letters.items()
        if any(said and (said == text or (len(said) > _ECHO // 2 and said in text)) for said in private)
    ]


def shown(name: str, value: object, selection: Selection) -> object:
    """The value with what is hidden masked; or None where its type has no mask."""
    if not selection.include_private and _PRIVATE_NAME.search(keyword(name)) and str(value).lower() not in _FLAGS:
        return None
    if isinstance(value, dict):
        return {encodable(key): shown(key, item, selection) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(shown(name, item, selection) for item in value)
    if isinstance(value, str):
        return _masked(name, encodable(value), selection.redact)
    if isinstance(value, bytes):
        return _masked(name, value.decode("latin-1"), selection.redact).encode("latin-1")
    if isinstance(value, int | Decimal) or (isinstance(value, float) and value.is_integer()):
        redact = selection.redact and bool(_PHONE_NAME.search(keyword(name)))  # not every amount and Unix time
        return value if _masked(name, text := as_text(value), redact) == text else None
    return value


def shown_place(place: str, selection: Selection) -> str:
    return encodable(mask_title(place) if selection.redact else place)


def encodable(text: str) -> str:
    """JSON and file names can hold halves of characters, which no output can."""
    return text.encode(errors="replace").decode()


def _masked(name: str, text: str, redact: bool) -> str:
    # Some long ids pass for a card or a phone by chance, and a masked one joins with nothing.
    is_id = _ID_NAME.search(name) and "card" not in keyword(name) and not _PHONE_NAME.search(keyword(name))
    if is_id and not re.search(r"[\s+@]", text):
        return text
    (text,) = mask_cards([Turn(None, text)])
    return mask_contacts([name.replace("_", " "), text])[1] if redact else text
