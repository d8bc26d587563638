"""Putting focus on a dialogue's turns: the paper's f_i, the mean of each person's frames over an utterance."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta

import numpy as np

from gistline.dialogue import PLACES, UNKNOWN, Dialogue, Look
from gistline.errors import InputError, some_of
from gistline.focus.labels import AMI_ROLES
from gistline.focus.track import Focus, Track, comparable, place_named
from gistline.heads import Floats
from gistline.text.names import Cast
from gistline.text.words import words

_SECONDS_A_WORD = 0.36
_SHORTEST_TURN = 1.0  # seconds
_LEAST_OVERLAP = 0.05  # less means another meeting, another clock or another unit
_LEAST_SHARE = 0.0005


def with_focus(
    dialogue: Dialogue, focus: Focus, renamed: Mapping[str, str] | None = None, listeners: Iterable[str] = ()
) -> Dialogue:
    """`renamed` pairs a name with the one to use, on either side. `listeners` are there but never speak."""
    names = _names(dialogue, focus, renamed or {}, listeners)
    if twice := [name for name, count in Counter(names[who] for who in focus.tracks).items() if count > 1]:
        raise InputError(f"The focus data has {twice[0]!r} looking under two names. Use one.")
    timed = [index for index, turn in enumerate(dialogue.turns) if turn.start is not None]
    if not timed:
        raise InputError(f"Conversation {dialogue.id!r} has no times to match the focus data to. Export it with them.")
    starts, ends = _spans(dialogue, timed)
    seconds = {who: track.seconds(starts, ends) for who, track in focus.tracks.items()}
    _check_times(focus.tracks, seconds, starts, ends)
    turns = list(dialogue.turns)
    for row, index in enumerate(timed):
        looks: list[Look] = []
        for who, track in focus.tracks.items():
            targets = [names[target] for target in track.targets]
            looks += _looks(names[who], targets, seconds[who][row], ends[row] - starts[row])
        turns[index] = replace(turns[index], focus=tuple(looks))
    return replace(dialogue, turns=tuple(turns))


def _looks(who: str, targets: Iterable[str], seconds: Floats, duration: float) -> Iterator[Look]:
    """Time that the track does not cover is unknown, and where its glances overlap they share the time."""
    total = max(duration, seconds.sum())
    shares = {UNKNOWN: 1 - seconds.sum() / total}
    for target, part in zip(targets, seconds, strict=True):
        shares[target] = shares.get(target, 0) + part / total
    return (Look(who, target, round(float(share), 3)) for target, share in shares.items() if share >= _LEAST_SHARE)


def _spans(dialogue: Dialogue, timed: list[int]) -> tuple[Floats, Floats]:
    """A turn lasts as long as its words take, or until its speaker's next one. Others may speak over it."""
    spans = []
    resumes: dict[str | None, float] = {}
    for turn in (dialogue.turns[index] for index in reversed(timed)):
        start = turn.start or 0.0
        end = start + max(_SHORTEST_TURN, _SECONDS_A_WORD * len(words(turn.text)))
        later = resumes.get(turn.speaker, end)
        spans.append((start, later if start < later < end else end))
        resumes[turn.speaker] = start
    starts, ends = np.array(spans[::-1], float).T
    return starts, ends


def _check_times(tracks: Mapping[str, Track], seconds: Mapping[str, Floats], starts: Floats, ends: Floats) -> None:
    first, last = starts.min(), ends.max()
    for who, track in tracks.items():
        since, until = track.starts.min(), track.ends.max()
        if min(until, last) - max(since, first) <= _LEAST_OVERLAP * (until - since):
            raise _mismatch(f"The focus data of {who!r}", since, until, first, last)
    since = min(track.starts.min() for track in tracks.values())
    until = max(track.ends.max() for track in tracks.values())
    covered = np.hstack(list(seconds.values())).sum(axis=1) > _LEAST_SHARE
    if not covered.any() or ((starts < until) & (ends > since)).mean() < _LEAST_OVERLAP:
        raise _mismatch("The focus data", since, until, first, last)


def _mismatch(what: str, *times: float) -> InputError:
    since, until, first, last = (timedelta(seconds=round(min(max(time, 0), 1e13))) for time in times)
    return InputError(
        f"{what} runs from {since} to {until}, but the turns from {first} to {last}. "
        "Give both in seconds from the start of the same recording."
    )


def _names(dialogue: Dialogue, focus: Focus, renamed: Mapping[str, str], listeners: Iterable[str]) -> dict[str, str]:
    """For each name in the focus data, a speaker's label, a listener or a place."""
    cast = Cast(dialogue)
    people = {comparable(name): name for name in listeners}
    people |= {comparable(renamed[label]): label for label in dialogue.speakers if label in renamed}
    people |= {comparable(label): label for label in dialogue.speakers}

    def person(name: str) -> str | None:
        role = focus.roles.get(name, "")
        for spelling in filter(None, (renamed.get(name), name, role, AMI_ROLES.get(role))):
            if label := people.get(comparable(spelling)) or _known_as(spelling, cast):
                return label
        return None

    found = {name: person(name) if name in focus.tracks else place_named(name) or person(name) for name in focus.names}
    if strangers := sorted(name for name, label in found.items() if label is None):
        raise InputError(
            f"The focus data names {_some(strangers)}, but the speakers are {_some(dialogue.speakers) or 'not named'} "
            f"and the places {', '.join(PLACES)}. Match a name with --speaker LABEL=NAME, "
            "or add someone who never speaks with --listener NAME."
        )
    return {name: label for name, label in found.items() if label}


def _known_as(name: str, cast: Cast) -> str | None:
    """The one speaker who has this first name, last name or role."""
    # In lower case, the cast would take "will" for the verb.
    for spelling in (name, comparable(name).capitalize()):
        for match, label in cast.mentions(spelling):
            if match[0] == spelling:
                return label
    return None


def _some(names: Iterable[str]) -> str:
    return some_of(repr(name[:40]) for name in names)
