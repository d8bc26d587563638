"""What the embedded writer reads and writes. Training and inference both go through here."""

import re
import string
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import groupby

from gistline.text.names import whole_words
from gistline.text.sentences import sentences
from gistline.text.words import content_stems

TITLE = "title"
NOTHING = "none"
TOPIC_MARK = "##"
SUPPORTED, UNSUPPORTED = "yes", "no"


def notes(passage: str, keys: Mapping[str, str], *, whole: bool = True) -> str:
    """Ask for every key point at once. `keys` gives a description for those the writer was not taught."""
    wanted = ", ".join(_spoken(key) + (f" ({about})" if about else "") for key, about in keys.items())
    return f"{passage}\n\nWrite notes on {'that dialogue' if whole else 'that excerpt'}: {wanted}."


def cue(said: str, stems: Set[str]) -> str:
    """A key that asks for a sentence on one utterance: those of its words that have these stems."""
    found = (word.strip(string.punctuation).lower() for word in said.split())
    return " ".join(dict.fromkeys(word for word in found if content_stems(word) & stems)).replace("_", " ")


def brief(passage: str) -> str:
    return f"{passage}\n\nBriefly summarize that dialogue."


def line(passage: str) -> str:
    return f"{passage}\n\nIn one short sentence, what is that about?"


def answer(passage: str, question: str) -> str:
    return f"Question: {question}\n\n{passage}\n\nAnswer from that dialogue, or say {NOTHING}: {question}"


def judge(passage: str, sentence: str) -> str:
    return f'{passage}\n\nBased on that dialogue, can we conclude that "{sentence}"? Yes or no?'


def format_notes(titles: Sequence[str], points: Iterable[tuple[str, str]]) -> str:
    """The plan and its sentences as one text: `title: A; B. decision: One. Two. action: Three.`"""
    parts = [f"{TITLE}: {'; '.join(titles)}."] if titles else []
    for key, run in groupby(points, lambda point: point[0]):
        parts.append(f"{_spoken(key)}: {' '.join(text for _, text in run)}")
    return " ".join(parts) or NOTHING


def parse_notes(text: str, keys: Iterable[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """The titles and the (key, sentence) pairs in the writer's notes."""
    by_name = {_spoken(key): key for key in keys}
    # A key that was not asked for still ends the one before it.
    marker = rf"({whole_words([TITLE, *by_name])}|(?<=\. )[a-z]+(?: [a-z]+){{0,2}}): "
    parts = re.split(marker, text)
    titles: list[str] = []
    points: list[tuple[str, str]] = []
    for name, body in zip(parts[1::2], parts[2::2], strict=True):
        if name in by_name:
            points += [(by_name[name], sentence) for sentence in sentences(body)]
        elif name == TITLE and not titles:
            titles = [title.strip(" .") for title in body.split(";")]
    return titles, points


def _spoken(key: str) -> str:
    return key.replace("_", " ")
