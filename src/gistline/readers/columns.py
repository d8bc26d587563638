"""Recognizing a table's columns, or a JSON record's keys, by their names."""

import re
from collections.abc import Iterable
from functools import lru_cache

from gistline.readers.fields import keyword

_THING = (
    "conversation|conv|convo|dialog|dialogue|call|chat|ticket|session|meeting|thread|case|interaction|encounter"
    "|interview|transcript|recording|episode|gespräch|contact"
)
_PERSON = "speaker|sender|author|participant|user|from|character|person|actor"
_TIME_UNIT = "(?:in)?(?:s|secs?|seconds|ms|millis|milliseconds|utc|hhmmss|mmss)?"

# For each part of a turn, the names it goes by, best first. They are matched against `keyword(name)`.
_NAMES = {
    "text": (
        "text|utterance|message|content|body",
        "(?:message|msg|comment|utterance|turn|chat|plain|transcript|full|dialogue)(?:text|body|content)",
        "texte|texto|testo|tekst|nachricht|inhalt|mensaje|mensagem|messaggio|bericht|текст|сообщение|内容|消息|发言",
        "transcript|transcription|dialogue|dialog|(?:call|chat|full|conversation)(?:transcript|log|text)",
        "comment|sentence|speech|said|msg|line|value|caption|statement",
        "turns|messages|utterances|conversations?|chat",
    ),
    "speaker": (
        "speaker(?:name)?",
        f"(?:{_PERSON}|display)name|name",
        "author|sender|from|who|participant|user|character|person|actor|sentby|saidby|createdby|spokenby",
        "sprecher|absender|autor|autore|auteur|locuteur|hablante|orador|falante|spreker|nom|nombre|nome|автор"
        "|говорящий|说话人|发言人|話者",
        f"(?:{_PERSON})?(?:role|type)(?<!^type)|party|rolle|rôle|rol",
        f"(?:{_PERSON})(?:label|id|email|tag)|spk|direction|channel(?:label)?",
        "(?!.*(?:count|confidence|time)).*(?:speaker|sender|author|who).*",
    ),
    "role": (f"(?:{_PERSON})?role|(?:{_PERSON})type",),
    "conversation": (
        f"(?:{_THING})(?:id|uuid|sid|key|no|nr|num|number|ref)",
        f"(?:{_THING})(?:name|title)?(?<!^contact)(?<!^contactname)|file(?:name)?|channel(?:name|id)",
    ),
    "id": ("id|uid|uuid|fname|key",),
    "start": (f"(?:start|begin|beginoffset|offset|timecode|elapsed)(?:time|offset)?{_TIME_UNIT}|seconds",),
    "time": (
        f"(?:message)?(?:timestamp|datetime|time|sent|created|posted|ts)(?:at|on)?{_TIME_UNIT}",
        "zeit|zeitstempel|uhrzeit|heure|horodatage|hora|время|时间|時間",
    ),
    "date": ("(?:message|sent|created)?date|day|datum|fecha|дата|日期",),
    "private": ("(?:is)?(?:private|internal)(?:note|comment)?",),
    "public": ("(?:is)?public(?:comment)?",),
    "visibility": ("visibility|(?:message|comment|part)?type",),
}


@lru_cache(maxsize=256)
def _recognize(names: tuple[str, ...]) -> dict[str, str]:
    keywords = {name: keyword(name) for name in names}
    found: dict[str, str] = {}
    for part, ranks in _NAMES.items():
        free = [name for name in names if part == "role" or name not in found.values()]
        matching = (name for rank in ranks for name in free if re.fullmatch(rank, keywords[name]))
        if (name := next(matching, None)) is not None:
            found[part] = name
    if "speaker" not in found and keyword(found.get("conversation")) in ("dialogue", "dialog", "transcript"):
        found["text"] = found.pop("conversation")  # and `text` is something about it
    return found


def recognize(names: Iterable[str]) -> dict[str, str]:
    """The name that holds each part of a turn, for the parts that are there."""
    return dict(_recognize(tuple(names)))
