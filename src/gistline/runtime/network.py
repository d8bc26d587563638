"""Running a converted T5: token ids in, logits out."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Array = NDArray[np.float32]
_FARTHEST = 128  # T5 tells distances apart up to here


class Network:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = 3
        # Spinning between the operators of one run pays; after it, it takes a core from the other session.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # no two runs have the same shapes
        onnxruntime.disable_telemetry_events()
        self.encoder, self.decoder = (
            onnxruntime.InferenceSession(folder / f"{stack}.onnx", options, ["CPUExecutionProvider"])
            for stack in ("encoder", "decoder")
        )
        self.embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self.encoder_positions = np.load(folder / "encoder_positions.npy")  # (buckets, heads)
        self.decoder_positions = np.load(folder / "decoder_positions.npy")

    def encode(self, tokens: Sequence[int]) -> list[Array]:
        """The keys and values that each decoder layer attends to, (heads, tokens, head width)."""
        half = len(self.encoder_positions) // 2
        offsets = np.arange(1 - len(tokens), len(tokens))  # key minus query
        by_offset = self.encoder_positions[_bucket(np.abs(offsets), half) + half * (offsets > 0)].T
        bias = np.ascontiguousarray(sliding_window_view(by_offset, len(tokens), axis=1)[:, ::-1])
        memory: list[Array] = self.encoder.run(None, {"states": self.embeddings[list(tokens)], "bias": bias})
        return memory

    def start(self, sources: Sequence[Sequence[int]]) -> "Decoding":
        return Decoding(self, sources)


class Decoding:
    """A batch of texts being written, a token at a time."""

    def __init__(self, network: Network, sources: Sequence[Sequence[int]]) -> None:
        self._network = network
        self._memory: list[Array] = []
        longest = max(map(len, sources))
        self._padding = np.zeros((len(sources), 1, 1, longest), np.float32)
        for row, source in enumerate(sources):
            parts = network.encode(source)
            heads, _, width = parts[0].shape
            self._memory = self._memory or [np.zeros((len(sources), heads, longest, width), np.float32) for _ in parts]
            for batched, part in zip(self._memory, parts, strict=True):
                batched[row, :, : len(source)] = part
            self._padding[row, ..., len(source) :] = -np.inf
        self._past = [part[:, :, :0] for part in self._memory]

    def step(self, tokens: Sequence[int]) -> Array:
        """Given each text's last token (0 at the start), the logits of its next."""
        positions = self._network.decoder_positions
        distances = np.arange(self._past[0].shape[2], -1, -1)
        inputs = {
            "states": self._network.embeddings[list(tokens)],
            "bias": np.ascontiguousarray(positions[_bucket(distances, len(positions))].T[:, None]),
            "padding": self._padding,
            **{f"memory{place}": part for place, part in enumerate(self._memory)},
            **{f"past{place}": part for place, part in enumerate(self._past)},
        }
        logits: Array
        logits, *self._past = self._network.decoder.run(None, inputs)
        return logits

    def release(self) -> None:
        """Free the memory now, so that two batches are never held at once."""
        self._memory, self._past = [], []

    def drop(self, row: int) -> None:
        """The last row takes the place of a finished one, which copies least."""
        for part in (self._padding, *self._memory, *self._past):
            part[row] = part[-1]
        self._padding = self._padding[:-1]
        self._memory, self._past = ([part[:-1] for part in parts] for parts in (self._memory, self._past))


def _bucket(distances: NDArray[Any], buckets: int) -> NDArray[Any]:
    """Raffel et al. (2020), section 2.1: near distances have a bucket each, far ones share by logarithm."""
    exact = buckets // 2
    ratio = np.log2(np.maximum(distances, 1) / exact) / np.log2(_FARTHEST / exact)
    return np.where(distances < exact, distances, np.minimum(exact + (ratio * exact).astype(int), buckets - 1))


def _threads() -> int:
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(asked)
    # Its products are too small to share among very many threads.
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)
