"""The paper's estimator: a network from head pose and gaze to a target. Each seat has its own, for its own camera."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from gistline.errors import ModelError
from gistline.files import replacing
from gistline.focus.openface import Faces
from gistline.focus.track import Track
from gistline.heads import Floats, Head
from gistline.runtime.checkpoint import FOLDER_FORMAT, MANIFEST_FILE, read_manifest

MODEL = "focus"
HIDDEN = (64, 64)
ANGLES = {name: row for row, name in enumerate(("pitch", "yaw", "roll", "across", "down"))}  # as in Faces
_WEIGHTS_FILE = "focus.safetensors"


class Network(Head):
    """5-64-64-targets. Its features are `ANGLES`, and its classes the targets."""

    def by_frame(self, angles: Floats) -> Floats:
        """(frames, 5) -> each target's probability (frames, targets)"""
        if len(self.classes) == 1:  # a head would take the one output for a yes or no
            return np.ones((len(angles), 1))
        return self.probabilities(dict(zip(ANGLES, frame, strict=True)) for frame in angles.tolist())

    def guesses(self, angles: Floats) -> NDArray[np.str_]:
        return np.asarray(np.take(self.classes, self.by_frame(angles).argmax(axis=1)))


@dataclass(frozen=True)
class SeatNetworks:
    networks: Mapping[str, Network]

    @property
    def seats(self) -> list[str]:
        return list(self.networks)

    def estimate(self, seat: str, faces: Faces) -> Track:
        network = self.networks[seat]
        return faces.track(network.classes, network.by_frame(faces.angles))

    def save(self, folder: Path) -> None:
        tensors = {
            f"{seat}.{depth}.{part}": np.ascontiguousarray(values, np.float32)
            for seat, network in enumerate(self.networks.values())
            for depth, layer in enumerate(network.layers)
            for part, values in zip(("weights", "bias"), layer, strict=True)
        }
        seats = {seat: network.classes for seat, network in self.networks.items()}
        manifest = json.dumps({"format": FOLDER_FORMAT, "model": MODEL, "seats": seats}, indent=1)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in ((_WEIGHTS_FILE, save(tensors)), (MANIFEST_FILE, manifest.encode())):
            with replacing(folder / name) as draft:
                draft.write_bytes(content)

    @classmethod
    def load(cls, folder: Path) -> "SeatNetworks":
        manifest = read_manifest(folder)
        if manifest["model"] != MODEL:
            raise ModelError(f"{folder} holds a {manifest['model']} model. Give a folder from `gistline train focus`.")
        networks = {}
        try:
            tensors = load_file(folder / _WEIGHTS_FILE)
            for number, (seat, targets) in enumerate(manifest["seats"].items()):
                names = [f"{number}.{depth}" for depth in range(len(HIDDEN) + 1)]
                layers = [(tensors[f"{name}.weights"], tensors[f"{name}.bias"]) for name in names]
                networks[seat] = Network(ANGLES, targets, layers)
                networks[seat].by_frame(np.zeros((1, len(ANGLES)))).reshape(len(targets))  # the shapes must fit
        except (OSError, SafetensorError, LookupError, ValueError, TypeError, AttributeError) as error:
            raise ModelError(f"{folder} is damaged ({error}). Restore it, or train again.") from error
        return cls(networks)
