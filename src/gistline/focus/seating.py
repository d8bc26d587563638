"""The estimator that needs no labels: it compares each gaze with the directions in a plan of the room."""

import math
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gistline.dialogue import UNKNOWN
from gistline.errors import InputError
from gistline.focus.openface import Faces
from gistline.focus.track import Track, comparable
from gistline.heads import Floats, softmax
from gistline.readers.source import Source, naming, opened

_EYE_HEIGHT = 1.2  # metres, of a seated person
_SPREAD = math.radians(10)  # of the measured gaze around its target
_ELSEWHERE = math.radians(20)  # this far from every target, "unknown" is as likely
_TABLE = math.radians(-30)  # a gaze this low or lower is on the table


class Seating:
    def __init__(self, positions: Mapping[str, Floats], cameras: Mapping[str, Floats]) -> None:
        """Points are (x, y, height) in metres. Each camera points at its participant's head."""
        self._positions = positions
        self._cameras = cameras

    @classmethod
    def read(cls, path: Path) -> "Seating":
        with opened(path) as file, naming(str(path)):
            try:
                entries = tomllib.loads(Source(path.stem, file=file).text)
            except tomllib.TOMLDecodeError as error:
                raise InputError(f"it is not a seating file ({error}). See docs/focus.md.") from None
            for name, entry in entries.items():
                if not isinstance(entry, dict) or set(entry) - {"camera"} != {"position"}:
                    raise InputError(f"[{name}] must have a position, and may have a camera. See docs/focus.md.")
            positions, cameras = (
                {name: _point(entry[key], f"the {key} of [{name}]") for name, entry in entries.items() if key in entry}
                for key in ("position", "camera")
            )
            for name, camera in cameras.items():
                others = [point for other, point in positions.items() if other != name]
                if any((point[:2] == positions[name][:2]).all() for point in (camera, *others)):
                    raise InputError(f"[{name}] is in the same spot as its camera or another entry. Move one of them.")
        return cls(positions, cameras)

    @property
    def seats(self) -> list[str]:
        return list(self._cameras)

    def estimate(self, seat: str, faces: Faces) -> Track:
        head = self._positions[seat]
        gaze = _in_room(faces.angles[:, 3:], _unit(self._cameras[seat] - head))  # (frames, 3)
        targets = [name for name in self._positions if name != seat]
        directions = np.reshape([_unit(self._positions[name] - head) for name in targets], (-1, 3))
        misses = [np.arccos((gaze @ directions.T).clip(-1, 1)), np.full(len(gaze), _ELSEWHERE)]
        targets.append(UNKNOWN)
        if "table" not in map(comparable, targets):
            misses.append((np.arcsin(gaze[:, 2].clip(-1, 1)) - _TABLE).clip(min=0))
            targets.append("table")
        return faces.track(targets, softmax(-0.5 * (np.column_stack(misses) / _SPREAD) ** 2))


def _in_room(angles: Floats, to_camera: Floats) -> Floats:
    """Gaze directions, from their angles in the image. The image's right is the person's left."""
    left = _unit(np.cross([0, 0, 1], to_camera))
    down = np.cross(left, to_camera)
    across, below = np.tan(angles.clip(-1.5, 1.5)).T
    return _unit(to_camera + np.outer(across, left) + np.outer(below, down))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _point(value: Any, what: str) -> Floats:
    is_point = isinstance(value, list) and len(value) in (2, 3)
    if not (is_point and all(type(part) in (int, float) and abs(part) < 1e6 for part in value)):
        raise InputError(f"{what} must be [x, y] or [x, y, height], in metres. Correct it.")
    return np.array([*value, _EYE_HEIGHT][:3], float)
