"""The transcript as the HTML report shows it: turns cut into the pieces that points cite."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from gistline.render.layout import Report, clock
from gistline.summary import Evidence, Topic

Cited = dict[Evidence, list[int]]  # the points that rest on each piece of evidence


class Piece(NamedTuple):
    text: str
    points: list[int]


class Line(NamedTuple):
    turn: int
    speaker: str | None
    start: float | None
    sent: datetime | None
    pieces: list[Piece]

    @property
    def words(self) -> int:
        return sum(len(piece.text.split()) for piece in self.pieces)

    @property
    def when(self) -> str:
        if self.sent:
            return f"{self.sent.day} {self.sent:%b %Y, %H:%M}"
        return "" if self.start is None else clock(self.start)


def lines(report: Report) -> list[Line]:
    """Every turn that is not blank. Without the dialogue, what the evidence holds of them."""
    cited: dict[int, Cited] = defaultdict(lambda: defaultdict(list))
    for number, point in enumerate(report.summary.points):
        for said in point.evidence:
            cited[said.turn][said].append(number)
    if report.dialogue is None:
        return [_excerpt(cited[turn]) for turn in sorted(cited)]
    return [
        Line(number, turn.speaker, turn.start, turn.sent, list(_pieces(turn.text, cited.get(number, {}))))
        for number, turn in enumerate(report.dialogue.turns)
        if turn.text
    ]


def by_topic(lines: Sequence[Line], topics: Sequence[Topic]) -> list[list[Line]]:
    """The lines before any topic, and then those of each."""
    starts = [topic.first_turn for topic in topics]
    groups: list[list[Line]] = [[] for _ in range(len(topics) + 1)]
    for line in lines:
        groups[bisect_right(starts, line.turn)].append(line)
    return groups


def _pieces(text: str, cited: Cited) -> Iterator[Piece]:
    cuts = {0, len(text)} | {cut for said in cited for cut in said.span if 0 < cut < len(text)}
    for start, end in pairwise(sorted(cuts)):
        points = [point for said in cited if said.span[0] <= start < said.span[1] for point in cited[said]]
        yield Piece(text[start:end], points)


def _excerpt(cited: Cited) -> Line:
    pieces, end = [], 0
    for said in sorted(cited, key=lambda said: said.span):
        pieces += [Piece(" … " if said.span[0] > end + 1 else " ", []), Piece(said.text, cited[said])]
        end = said.span[1]
    return Line(said.turn, said.speaker, said.start, None, pieces)
