"""The paper's estimator: a network from head pose and gaze to a target. Each seat has its own, for its own camera."""

import json
from collections.abc import Mapping, Sequence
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
from gistline.heads import Floats, softmax
from gistline.runtime.checkpoint import FOLDER_FORMAT, MANIFEST_FILE, read_manifest

MODEL = "focus"
HIDDEN = (64, 64)
_WEIGHTS_FILE = "focus.safetensors"


@dataclass(frozen=True)
class Network:
    targets: Sequence[str]
    layers: Sequence[tuple[Floats, Floats]]  # (weights, bias): 5-64-64-targets, with ReLU between

    def chances(self, angles: Floats) -> Floats:
        """(frames, 5) -> (frames, targets)"""
        *hidden, (weights, bias) = self.layers
        for inner, inner_bias in hidden:
            angles = np.maximum(angles @ inner + inner_bias, 0)
        return softmax(angles @ weights + bias)

    def guesses(self, angles: Floats) -> NDArray[np.str_]:
        return np.asarray(np.take(self.targets, self.chances(angles).argmax(axis=1)))


@dataclass(frozen=True)
class SeatNetworks:
    networks: Mapping[str, Network]

    @property
    def seats(self) -> list[str]:
        return list(self.networks)

    def estimate(self, seat: str, faces: Faces) -> Track:
        network = self.networks[seat]
        return faces.track(network.targets, network.chances(faces.angles))

    def save(self, folder: Path) -> None:
        tensors = {
            f"{seat}.{depth}.{part}": np.ascontiguousarray(values, np.float32)
            for seat, network in enumerate(self.networks.values())
            for depth, layer in enumerate(network.layers)
            for part, values in zip(("weights", "bias"), layer, strict=True)
        }
        seats = {seat: network.targets for seat, network in self.networks.items()}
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
                networks[seat] = Network(targets, [(tensors[f"{n}.weights"], tensors[f"{n}.bias"]) for n in names])
                networks[seat].chances(np.zeros((1, 5))).reshape(len(targets))  # the shapes must fit
        except (OSError, SafetensorError, KeyError, ValueError, TypeError, AttributeError) as error:
            raise ModelError(f"{folder} is damaged ({error}). Restore it, or train again.") from error
        return cls(networks)
