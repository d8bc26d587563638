"""Text to a net's tokens and back. An identifier is one token, so that a pointer copies it whole."""

import re
from collections.abc import Iterable

from gistline.text.sentences import sentence_spans
from gistline.text.words import UNSPACED

_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])"  # with combining vowel signs
_JOINT = r"(?:[-'/@+]|\.(?=[a-z\d])|(?<=\d)[,:](?=\d))"
_TOKEN = re.compile(rf"https?://[!-~]*[A-Za-z\d/]|[@#$£€+]?{_LETTER}+(?:{_JOINT}{_LETTER}+)*%?|\S")
_APOSTROPHE = re.compile(r"’(?=\w)")
_WIDE = rf"[{UNSPACED}\u3000-\u303f\uff00-\uffef]"
_NEEDLESS_SPACE = re.compile(rf" (?=[.,;:!?)\]”…](?: |$)|{_WIDE})|(?<=[(\[“‘]) |(?<={_WIDE}) ")
_QUOTED = re.compile(r"""(?<!\S)(["']) (.+?) \1(?!\S)""")


def tokenize(text: str) -> list[str]:
    """Words and marks as they were spelt; in scripts without spaces, single characters."""
    return _TOKEN.findall(_APOSTROPHE.sub("'", text))


def detokenize(tokens: Iterable[str]) -> str:
    text = _NEEDLESS_SPACE.sub("", _QUOTED.sub(r"\1\2\1", " ".join(tokens)))
    letters = list(text)
    for start, end in sentence_spans(text):
        first = text[start:end].split()[0].rstrip(".,!?")
        if first.isalpha() and first.islower():  # "iPhone" and "ab-12" keep their spelling
            letters[start] = letters[start].upper()
    return "".join(letters)
