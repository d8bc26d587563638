"""Head pose and gaze, from the CSV file that OpenFace 1 or 2 writes for one participant's camera."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gistline.dialogue import UNKNOWN
from gistline.errors import InputError
from gistline.focus.table import Table
from gistline.focus.track import Track
from gistline.heads import Floats
from gistline.readers.times import number

COLUMNS = ("timestamp", "confidence", "success")
_POSE = ("pose_rx", "pose_ry", "pose_rz")
_GAZE = ("gaze_angle_x", "gaze_angle_y")
_EYES = tuple(f"gaze_{eye}_{axis}" for eye in "01" for axis in "xyz")  # all that OpenFace 1 has
_CONFIDENT = 0.8
_LONGEST_FRAME = 2  # times the usual one; after that, nothing is known until the next frame


@dataclass(frozen=True)
class Faces:
    times: Floats  # (frames,) in seconds, rising
    # (frames, 5) in radians: the head's pitch, yaw and roll; the gaze towards the image's right, and downwards.
    angles: Floats
    tracked: NDArray[np.bool_]  # (frames,)

    def track(self, targets: Sequence[str], chances: Floats) -> Track:
        """From an estimator's (frames, targets). A lost frame is unknown, whatever it says."""
        steps = np.diff(self.times)
        usual = float(np.median(steps))
        ends = self.times + np.append(np.minimum(steps, _LONGEST_FRAME * usual), usual)
        chances = np.column_stack([chances * self.tracked[:, None], ~self.tracked])
        return Track(self.times, ends, [*targets, UNKNOWN], chances)


def read_faces(table: Table) -> Faces:
    gaze = _GAZE if table.has(_GAZE) else _EYES
    if not table.has([*_POSE, *gaze]):
        raise InputError("it has no head pose or no gaze. Run OpenFace's FeatureExtraction with -pose -gaze.")
    values = np.array([_numbers(*row) for row in table.rows([*COLUMNS, *_POSE, *gaze])])
    if len(values) < 2:
        raise InputError("it has fewer than two frames. Run OpenFace's FeatureExtraction on a video.")
    times, confidence, success = values[:, :3].T
    if not (np.diff(times) > 0).all():
        raise InputError(
            "its timestamps do not rise, so it holds several faces or no times. "
            "Run OpenFace's FeatureExtraction on a video of each participant alone."
        )
    angles = np.hstack([values[:, 3:6], values[:, 6:] if gaze == _GAZE else _gaze_angles(values[:, 6:])])
    tracked = (success > 0) & (confidence >= _CONFIDENT) & np.isfinite(angles).all(axis=1)
    return Faces(times, np.where(tracked[:, None], angles, 0), tracked)


def _gaze_angles(eyes: Floats) -> Floats:
    """As OpenFace 2 works them out: from the mean of both eyes' vectors."""
    x, y, z = (eyes[:, :3] + eyes[:, 3:]).T
    return np.column_stack([np.arctan2(x, -z), np.arctan2(y, -z)])


def _numbers(line: int, cells: list[str]) -> list[float]:
    values: list[float] = []
    for cell in cells:
        value = number(cell)
        if value is None and not (values and "nan" in cell.lower()):  # a failed fit is nan, -nan or -nan(ind)
            raise InputError(f"line {line}: {cell[:40]!r} is not a number. Mend or remove the line.")
        values.append(np.nan if value is None else value)
    return values
