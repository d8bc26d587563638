"""Choosing the utterances that the writer reads, and packing them into windows that it can take in."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from gistline.heads import Floats
from gistline.plan.salience import is_question
from gistline.transcript import Transcript

WHOLE = 480  # words; a conversation up to this size is one window


@dataclass(frozen=True)
class Pace:
    """How closely a longer conversation is read. The writer says about as much of a small window as of a large one."""

    window: int  # words
    read_in_full: int  # words

    def budget(self, size: int) -> float:
        """Words for the writer. It grows slowly, so a summary of any input stays short enough to read."""
        return float(min(size, self.read_in_full * (size / self.read_in_full) ** 0.4))


USUAL, CLOSE = Pace(300, 1500), Pace(170, 2000)


@dataclass(frozen=True)
class Window:
    parts: Mapping[int, list[int]]  # topic -> its utterances here

    @property
    def utterances(self) -> list[int]:
        return [index for part in self.parts.values() for index in part]


def select(transcript: Transcript, scores: Floats, budget: float) -> list[int]:
    """The best utterances that fit the budget, a question never without its answer."""
    if budget >= transcript.size:
        return list(range(len(transcript)))
    chosen: set[int] = set()
    for index in np.argsort(-scores, kind="stable").tolist():
        if budget <= 0:
            break
        fresh = set(exchange(transcript, index)) - chosen
        chosen |= fresh
        budget -= sum(transcript[member].size for member in fresh)
    return sorted(chosen)


def exchange(transcript: Transcript, index: int) -> list[int]:
    """An utterance with the question that it answers, or the reply that it gets."""
    for asked in (index, index - 1):
        if 0 <= asked < len(transcript) - 1 and is_question(transcript[asked].text):
            return sorted({*transcript.whole_sentence(asked), *transcript.whole_sentence(asked + 1)})
    return transcript.whole_sentence(index)


def pack(transcript: Transcript, topics: list[range], chosen: list[int], limit: int) -> list[Window]:
    """Small topics share a window, and a large one is cut into even pieces."""
    wanted = set(chosen)
    windows: list[dict[int, list[int]]] = []
    room = 0
    for number, topic in enumerate(topics):
        for piece in _even_pieces(transcript, [index for index in topic if index in wanted], limit):
            size = _size(transcript, piece)
            if size > room or number in windows[-1]:
                windows.append({})
                room = limit
            windows[-1][number] = piece
            room -= size
    return list(map(Window, windows))


def with_revisions(window: Window, revised: Mapping[int, list[int]]) -> Window:
    """The window, followed by later corrections of it, so that the writer sees the final state."""
    inside = window.utterances
    later = sorted({index for earlier in inside for index in revised.get(earlier, ()) if index > inside[-1]})
    last = max(window.parts)
    return Window({**window.parts, last: window.parts[last] + later[-8:]})


def _even_pieces(transcript: Transcript, indexes: list[int], limit: int) -> list[list[int]]:
    total = _size(transcript, indexes)
    count = math.ceil(total / limit)
    pieces = defaultdict(list)
    filled = piece = 0
    for index in indexes:
        if exchange(transcript, index)[0] == index or filled * count // total > piece + 1:
            piece = filled * count // total
        pieces[piece].append(index)
        filled += transcript[index].size
    return list(pieces.values())


def _size(transcript: Transcript, indexes: Iterable[int]) -> int:
    return sum(transcript[index].size for index in indexes)
