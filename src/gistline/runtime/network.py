"""Running a converted T5: token ids in, logits out."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gistline.runtime.hardware import PROVIDERS, Device, threads

Array = NDArray[np.float32]
_FARTHEST = 128  # T5 tells distances apart up to here


class Network:
    def __init__(self, folder: Path, device: Device = "cpu") -> None:
        self.device = device
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads()
        options.log_severity_level = 3
        # Spinning between the operators of one run pays; after it, it takes a core from the other session.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # no two runs have the same shapes
        onnxruntime.disable_telemetry_events()
        with ThreadPoolExecutor() as pool:  # a session packs its weights on one core
            self.encoder, self.decoder = pool.map(
                lambda stack: onnxruntime.InferenceSession(folder / f"{stack}.onnx", options, [PROVIDERS[device]]),
                ("encoder", "decoder"),
            )
        self.embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self.encoder_positions = np.load(folder / "encoder_positions.npy")  # (buckets, heads)
        self.decoder_positions = np.load(folder / "decoder_positions.npy")

    def encode(self, tokens: Sequence[int]) -> tuple[list[Array], Array]:
        """The keys and values that each decoder layer attends to, (heads, tokens, head width), and the marks."""
        half = len(self.encoder_positions) // 2
        offsets = np.arange(1 - len(tokens), len(tokens))  # key minus query
        by_offset = self.encoder_positions[_bucket(np.abs(offsets), half) + half * (offsets > 0)].T
        bias = np.ascontiguousarray(sliding_window_view(by_offset, len(tokens), axis=1)[:, ::-1])
        *memory, marks = self.encoder.run(None, {"states": self.embeddings[list(tokens)], "bias": bias})
        return memory, marks

    def start(self, sources: Sequence[Sequence[int]]) -> "Decoding":
        return Decoding(self, sources)


class Decoding:
    """A batch of texts being written."""

    def __init__(self, network: Network, sources: Sequence[Sequence[int]]) -> None:
        self._network = network
        self._memory: list[Array] = []
        self.marks: list[Array] = []  # for each source
        longest = max(map(len, sources))
        self._padding = np.zeros((len(sources), 1, 1, longest), np.float32)
        for row, source in enumerate(sources):
            parts, marks = network.encode(source)
            self.marks.append(marks)
            heads, _, width = parts[0].shape
            self._memory = self._memory or [np.zeros((len(sources), heads, longest, width), np.float32) for _ in parts]
            for batched, part in zip(self._memory, parts, strict=True):
                batched[row, :, : len(source)] = part
            self._padding[row, ..., len(source) :] = -np.inf
        self._past = [part[:, :, :0] for part in self._memory]
        self._on_device: dict[str, Any] = {}

    def step(self, tokens: Sequence[Sequence[int]]) -> Array:
        """Given the same number of further tokens for each text (0 at the start), the logits after each token."""
        positions, known = self._network.decoder_positions, self._past[0].shape[2]
        places = np.arange(known + len(tokens[0]))
        distances = places[known:, None] - places
        bias = positions[_bucket(np.abs(distances), len(positions))]
        bias[distances < 0] = -np.inf  # no token sees a later one
        self._on_device = self._on_device or {
            f"memory{place}": onnxruntime.OrtValue.ortvalue_from_numpy(part, self._network.device)
            for place, part in enumerate(self._memory)
        }
        inputs = {
            "states": self._network.embeddings[np.array(tokens)],
            "bias": np.ascontiguousarray(bias.transpose(2, 0, 1)),
            "padding": self._padding,
            **self._on_device,
            **{f"past{place}": part for place, part in enumerate(self._past)},
        }
        logits: Array
        logits, *self._past = self._network.decoder.run(None, inputs)
        return logits

    def keep(self, count: int) -> None:
        """Forget all but the first tokens."""
        self._past = [part[:, :, :count] for part in self._past]

    def release(self) -> None:
        """Free the memory now, so that two batches are never held at once."""
        self._memory, self._past, self._on_device = [], [], {}

    def drop(self, row: int) -> None:
        """The last row takes the place of a finished one, which copies least."""
        for part in (self._padding, *self._memory, *self._past):
            part[row] = part[-1]
        self._padding, self._on_device = self._padding[:-1], {}
        self._memory, self._past = ([part[:-1] for part in parts] for parts in (self._memory, self._past))


def _bucket(distances: NDArray[Any], buckets: int) -> NDArray[Any]:
    """Raffel et al. (2020), section 2.1: near distances have a bucket each, far ones share by logarithm."""
    exact = buckets // 2
    ratio = np.log2(np.maximum(distances, 1) / exact) / np.log2(_FARTHEST / exact)
    return np.where(distances < exact, distances, np.minimum(exact + (ratio * exact).astype(int), buckets - 1))
