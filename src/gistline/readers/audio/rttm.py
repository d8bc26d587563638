"""RTTM, the file in which a diarizer says who speaks when."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from gistline.errors import InputError
from gistline.readers.audio.words import Word
from gistline.readers.source import Source, naming, opened
from gistline.readers.times import number

_REACH = 0.5  # seconds by which Whisper's word times may miss the speech


class Stretch(NamedTuple):
    start: float
    end: float
    speaker: str


class Diarization:
    def __init__(self, stretches: list[Stretch]) -> None:
        self._stretches = sorted(stretches)
        self._latest_ends = list(accumulate((stretch.end for stretch in self._stretches), max))
        self._last: str | None = None

    @classmethod
    def load(cls, path: Path, recording: str) -> "Diarization":
        recordings: dict[str, list[Stretch]] = defaultdict(list)
        with opened(path) as file, naming(str(path)):
            for row, line in enumerate(Source(path.stem, file=file).text.split("\n"), 1):
                if (fields := line.split())[:1] != ["SPEAKER"]:
                    continue
                start, length = map(number, fields[3:5]) if len(fields) > 7 else (None, None)
                if start is None or length is None:
                    raise InputError(f"line {row} should be: SPEAKER file 1 start length <NA> <NA> name.")
                recordings[fields[1]].append(Stretch(start, start + length, fields[7]))
            if len(recordings) == 1:
                (recording,) = recordings
            if recording not in recordings:
                raise InputError(f"it has no SPEAKER line for {recording!r}. Give this recording's RTTM file.")
        return cls(recordings[recording])

    def speaker(self, word: Word) -> str | None:
        """Who speaks for most of the word, or nearest to it. Where two do, whoever spoke before goes on."""
        first = bisect_left(self._latest_ends, word.start - _REACH)
        last = bisect_right(self._stretches, word.end + _REACH, key=lambda stretch: stretch.start)
        overlaps = [
            (min(stretch.end, word.end) - max(stretch.start, word.start), stretch.speaker)
            for stretch in self._stretches[first:last]
        ]
        overlap, speaker = max(overlaps, key=lambda it: (it[0], it[1] == self._last), default=(0, None))
        self._last = speaker if overlap >= -_REACH else None
        return self._last
