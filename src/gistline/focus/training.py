"""Training the seats' networks on labelled recordings, and measuring them on time that they have not seen."""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from gistline.errors import InputError
from gistline.focus.files import read_recording
from gistline.focus.network import ANGLES, HIDDEN, MODEL, Network, SeatNetworks
from gistline.focus.openface import Faces
from gistline.focus.track import Track, comparable, place_named, tracks
from gistline.heads import Floats
from gistline.training.runs import close_run, open_run

_FOLDS = 4
_LEAST_FRAMES = 100
_MOST_FRAMES = 20_000  # of a seat; neighbouring frames are nearly the same
_STEPS = 2000
_BATCH = 200


@dataclass(frozen=True)
class Labelled:
    """One seat's frames in one meeting, in order."""

    angles: Floats  # (frames, 5)
    targets: NDArray[np.str_]  # (frames,)


def train_focus(data: Path, folder: Path, seed: int, report: Callable[[str], None]) -> None:
    """`data` holds one meeting's labels and OpenFace files, or a folder of them for each meeting."""
    seats = labelled_seats(data)
    open_run(folder, MODEL)  # a stopped run keeps nothing, so any data may follow it
    for seat, meetings in seats.items():
        right, majority = cross_validate(meetings, seed)
        report(f"{seat}: {right:.1%} of held-out frames right; always naming the commonest target gets {majority:.1%}.")
    SeatNetworks({seat: fit(_joined(meetings), seed) for seat, meetings in seats.items()}).save(folder)
    close_run(folder)


def labelled_seats(data: Path) -> dict[str, list[Labelled]]:
    if not data.is_dir():
        raise InputError(f"{data} is not a folder. Give one with OpenFace files and their labels (docs/focus.md).")
    seats = defaultdict(list)
    spellings: dict[str, str] = {}
    for meeting in [data] if any(data.glob("*.csv")) else sorted(data.glob("[!.]*/")) or [data]:
        recording = read_recording([meeting])
        labels = {comparable(who): track for who, track in tracks(recording.glances).items()}
        if set(labels) != set(map(comparable, recording.faces)):
            raise InputError(
                f"{meeting} has labels for [{', '.join(labels)}] and OpenFace files for "
                f"[{', '.join(recording.faces)}]. Give both for each participant, the file named after them."
            )
        for who, faces in recording.faces.items():
            frames = _labelled(faces, labels[comparable(who)], spellings)
            if len(frames.targets) < _LEAST_FRAMES:
                raise InputError(
                    f"{meeting}: only {len(frames.targets)} tracked frames of {who!r} have a label. "
                    f"Label at least {_LEAST_FRAMES}, in seconds from the start of the video."
                )
            seats[spellings.setdefault(comparable(who), who)].append(frames)
    return seats


def _labelled(faces: Faces, labels: Track, spellings: dict[str, str]) -> Labelled:
    instant = 1e-3
    seconds = labels.seconds(faces.times, faces.times + instant)
    kept = faces.tracked & (seconds.max(axis=1) > instant / 2)
    targets = np.array([place_named(name) or spellings.setdefault(comparable(name), name) for name in labels.targets])
    return Labelled(faces.angles[kept], targets[seconds.argmax(axis=1)][kept])


def fit(frames: Labelled, seed: int = 0) -> Network:
    """Cross-entropy and Adam at 1e-3, on angles standardized for this camera."""
    step = math.ceil(len(frames.targets) / _MOST_FRAMES)
    angles, targets = frames.angles[::step], frames.targets[::step]
    mean, spread = angles.mean(axis=0), np.maximum(angles.std(axis=0), 1e-3)
    batch = min(_BATCH, len(targets))
    model = MLPClassifier(HIDDEN, batch_size=batch, max_iter=_STEPS * batch // len(targets), random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the steps are limited on purpose
        model.fit((angles - mean) / spread, targets)
    (first, first_bias), *middle, (last, last_bias) = zip(model.coefs_, model.intercepts_, strict=True)
    if len(model.classes_) == 2:  # two targets have one logit, and a saved network has an output for each
        last, last_bias = np.hstack([0 * last, last]), np.append(0, last_bias)
    standardizing = (first / spread[:, None], first_bias - (mean / spread) @ first)
    return Network(ANGLES, model.classes_.tolist(), [standardizing, *middle, (last, last_bias)])


def cross_validate(meetings: Sequence[Labelled], seed: int = 0) -> tuple[float, float]:
    """The share of held-out frames that are right, and that of the commonest target."""
    frames = _joined(meetings)
    right = 0
    for held_out in _folds(meetings):
        network = fit(Labelled(frames.angles[~held_out], frames.targets[~held_out]), seed)
        right += int((network.guesses(frames.angles[held_out]) == frames.targets[held_out]).sum())
    return right / len(frames.targets), np.unique(frames.targets, return_counts=True)[1].max() / len(frames.targets)


def _folds(meetings: Sequence[Labelled]) -> Iterator[NDArray[np.bool_]]:
    """Whole meetings, or stretches of the only one. Frames drawn at random would have twins in the training."""
    sizes = [len(meeting.targets) for meeting in meetings]
    by_time = np.arange(sizes[0]) * _FOLDS // sizes[0]
    folds = np.repeat(np.arange(len(sizes)) % _FOLDS, sizes) if len(sizes) > 1 else by_time
    return (folds == fold for fold in np.unique(folds))


def _joined(meetings: Sequence[Labelled]) -> Labelled:
    return Labelled(np.vstack([one.angles for one in meetings]), np.concatenate([one.targets for one in meetings]))
