"""Where one person looked over time, whether it was labelled or estimated."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from gistline.dialogue import PLACES, UNKNOWN
from gistline.errors import InputError
from gistline.heads import Floats

_MOST_TARGETS = 500
_PLACES = {place: place for place in PLACES} | {
    "desk": "table",
    "white board": "whiteboard",
    "slide screen": "screen",
    "projection screen": "screen",
    "slides": "screen",
    "unspecified": UNKNOWN,
    "unfocused": UNKNOWN,
    "other": UNKNOWN,
    "none": UNKNOWN,
    "": UNKNOWN,
}


def comparable(name: str) -> str:
    """Names come from file names too, which are often lower case, unspaced, and on macOS decomposed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").replace("-", " ").split())


def place_named(name: str) -> str | None:
    return _PLACES.get(comparable(name))


@dataclass(frozen=True)
class Glance:
    start: float
    end: float
    who: str
    target: str


@dataclass(frozen=True)
class Track:
    starts: Floats  # (intervals,) in seconds
    ends: Floats
    targets: Sequence[str]
    chances: Floats  # (intervals, targets); a row sums to 1

    def seconds(self, starts: Floats, ends: Floats) -> Floats:
        """(spans, targets): how long each target was looked at within each span."""
        return self._seconds_until(ends) - self._seconds_until(starts)

    def _seconds_until(self, times: Floats) -> Floats:
        return self._seconds_since(self.starts, times) - self._seconds_since(self.ends, times)

    def _seconds_since(self, edges: Floats, times: Floats) -> Floats:
        """For each time, the sum of chance * (time - edge) over the edges before it."""
        order = np.argsort(edges)
        chances = np.vstack([np.zeros(len(self.targets)), self.chances[order]])
        moments = chances * np.append(0, edges[order])[:, None]
        passed = np.searchsorted(edges[order], times)
        return np.asarray(chances.cumsum(axis=0)[passed] * times[:, None] - moments.cumsum(axis=0)[passed])


@dataclass(frozen=True)
class Focus:
    """One meeting's tracks, under the names that their files use."""

    tracks: Mapping[str, Track]
    roles: Mapping[str, str] = field(default_factory=dict)  # AMI names people by letter, and transcripts often by role

    @property
    def names(self) -> set[str]:
        return {*self.tracks, *(target for track in self.tracks.values() for target in track.targets)}


def tracks(glances: Iterable[Glance]) -> dict[str, Track]:
    """A track for each person who looks. The first spelling of their name stands."""
    by_person = defaultdict(list)
    for glance in glances:
        by_person[comparable(glance.who)].append(glance)
    return {own[0].who: _track(own) for own in by_person.values()}


def _track(glances: Sequence[Glance]) -> Track:
    targets, columns = np.unique([glance.target for glance in glances], return_inverse=True)
    if len(targets) > _MOST_TARGETS:
        raise InputError(f"The focus data has over {_MOST_TARGETS} different targets. Check that column of it.")
    starts, ends = np.array([(glance.start, glance.end) for glance in glances], float).T
    return Track(starts, ends, targets.tolist(), columns[:, None] == np.arange(len(targets)))
