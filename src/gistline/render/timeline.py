"""Where topics, speakers and attention lie along a conversation. Places are percentages of its length."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from gistline.render.layout import Report, clock
from gistline.render.lines import Line

Span = tuple[float, float]

COLOURS = 8  # in report.css; speakers beyond them share one lane
_SECONDS_A_WORD = 0.35  # files say when a turn starts, but not when it ends
_THINNEST = 0.25  # a mark that still shows


class Lane(NamedTuple):
    name: str
    share: float  # of the words
    path: str  # SVG, in a box of 100 by 1


class Timeline:
    """By the clock for speech. By turn otherwise, since a chat's pauses can dwarf its talk."""

    def __init__(self, report: Report, lines: list[Line]) -> None:
        self._summary, self._lines = report.summary, lines
        self._turns = [line.turn for line in lines]
        starts = [line.start for line in lines if line.start is not None and not line.sent]
        self._timed = bool(report.dialogue and lines) and len(starts) == len(lines) and min(starts) < max(starts)
        self._spans: list[Span]
        if self._timed:
            self._spans = [(at, at + line.words * _SECONDS_A_WORD) for at, line in zip(starts, lines, strict=True)]
        else:
            self._spans = [(turn, turn + 1) for turn in self._turns]
        whole = self._spans if report.dialogue and lines else [(0, max(self._summary.turns.total, 1))]
        self._first, self._last = min(start for start, _ in whole), max(end for _, end in whole)
        self._words: Counter[str | None] = Counter()
        for line in lines:
            self._words[line.speaker] += line.words
        self._speakers = [speaker for speaker, _ in self._words.most_common() if speaker]
        self.colours = {speaker: rank % COLOURS for rank, speaker in enumerate(self._speakers)}

    @property
    def ends(self) -> tuple[str, str]:
        return (clock(self._first), clock(self._last)) if self._timed else (f"turn {self._first}", f"{self._last - 1}")

    def place(self, turn: int) -> float:
        """Where that turn starts, or the next one that is shown."""
        if not self._timed:
            return self._percent(turn)
        index = bisect_left(self._turns, turn)
        return self._percent(self._spans[index][0]) if index < len(self._spans) else 100

    @property
    def lanes(self) -> list[Lane]:
        named = set(self._speakers if len(self._speakers) <= COLOURS else self._speakers[: COLOURS - 1])
        spans: dict[str | None, list[Span]] = defaultdict(list)
        words: Counter[str | None] = Counter()
        for line, span in zip(self._lines, self._spans, strict=True):
            lane = line.speaker if line.speaker in named else None
            spans[lane].append(span)
            words[lane] += line.words
        rest, total = "Others" if named else "Speech", words.total() or 1
        return [
            Lane(lane or rest, words[lane] / total, self._bars((span, 1) for span in spans[lane]))
            for lane in (*self._speakers, None)
            if lane in spans
        ]

    @property
    def attention(self) -> str:
        """A path, or nothing without focus data."""
        shares = {turn: share for turn, share in enumerate(self._summary.attention) if share is not None}
        spans = dict(zip(self._turns, self._spans, strict=True))
        if self._timed:
            return self._bars((spans[turn], share) for turn, share in shares.items() if turn in spans)
        return self._bars(((turn, turn + 1), share) for turn, share in shares.items())

    def _bars(self, bars: Iterable[tuple[Span, float]]) -> str:
        def bar(start: float, end: float, height: float) -> str:
            return f"M{start:.2f} 1v{-height:.2f}h{max(end - start, _THINNEST):.2f}V1z"

        return "".join(bar(self._percent(start), self._percent(end), height) for (start, end), height in bars)

    def _percent(self, at: float) -> float:
        return (min(max(at, self._first), self._last) - self._first) / (self._last - self._first) * 100
