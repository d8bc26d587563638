"""T5 safetensors to an int8 encoder and decoder for ONNX Runtime, without PyTorch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file
from tqdm import tqdm

from gistline.errors import ModelError
from gistline.runtime.graph import Graph, Matrix
from gistline.runtime.marks import MARKER


def convert(base: Path, adapter: Path | None, output: Path, *, quantize: bool = True) -> None:
    """Fill the folder `output`, merging the low-rank `adapter` before quantizing."""
    try:
        t5 = _T5(base, adapter)
        total = t5.config["num_layers"] + t5.config["num_decoder_layers"]
        with tqdm(total=total, desc="Preparing the model (once)", unit="layer", leave=False, disable=None) as bar:
            t5.write_encoder(Graph(output / "encoder.onnx", quantize), bar.update)
            t5.write_decoder(Graph(output / "decoder.onnx", quantize), bar.update)
        if t5.unmerged:
            raise ValueError("the adapter has layers that the model lacks")
        np.save(output / "embeddings.npy", t5.weight("shared"))
        for stack in ("encoder", "decoder"):
            buckets = t5.weight(f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias")
            np.save(output / f"{stack}_positions.npy", buckets)
    except (SafetensorError, KeyError, ValueError, TypeError) as error:
        raise ModelError(
            f"Cannot convert the model in {base} with the adapter {adapter}: {error}. "
            "Both must be whole, and made for each other."
        ) from error
    shutil.copyfile(base / "spiece.model", output / "spiece.model")


class _T5:
    """Reads one tensor at a time, so that the full-precision model is never in memory whole."""

    def __init__(self, base: Path, adapter: Path | None) -> None:
        self.config = json.loads((base / "config.json").read_bytes())
        self.unmerged = load_file(adapter) if adapter else {}
        self._path = base / "model.safetensors"
        self._heads = (self.config["num_heads"], self.config["d_kv"])

    def weight(self, module: str) -> Matrix:
        with safe_open(self._path, "numpy") as tensors:  # closing it lets go of the mapped pages
            weight: Matrix = tensors.get_tensor(f"{module}.weight").astype(np.float32, copy=False)
        if f"{module}.up" in self.unmerged:
            up, down = (self.unmerged.pop(f"{module}.{part}").astype(np.float32) for part in ("up", "down"))
            weight += up @ down
        return weight

    def write_encoder(self, graph: Graph, done: Callable[[], object]) -> None:
        """One text, so no padding: states (tokens, width) -> each decoder layer's keys and values, and marks."""
        states, bias = graph.input("states"), graph.input("bias")

        def by_head(rows: str) -> str:  # (heads, tokens, head width)
            return graph.op("Transpose", graph.reshape(rows, -1, *self._heads), perm=[1, 0, 2])

        for number in range(self.config["num_layers"]):
            layer = f"encoder.block.{number}.layer"
            normed = self._norm(graph, states, f"{layer}.0.layer_norm")
            queries, keys, values = map(
                by_head, self._project(graph, normed, f"{layer}.0.SelfAttention", "q", "k", "v")
            )
            attended = _attend(graph, queries, keys, values, bias, rank=3)
            rows = graph.reshape(graph.op("Transpose", attended, perm=[1, 0, 2]), 0, -1)
            states = graph.op("Add", states, *self._project(graph, rows, f"{layer}.0.SelfAttention", "o"))
            states = self._feed_forward(graph, states, f"{layer}.1")
            done()
        states = self._norm(graph, states, "encoder.final_layer_norm")
        memory = [
            by_head(rows)
            for number in range(self.config["num_decoder_layers"])
            for rows in self._project(graph, states, f"decoder.block.{number}.layer.1.EncDecAttention", "k", "v")
        ]
        graph.save([*memory, self._marks(graph, states)])

    def _marks(self, graph: Graph, states: str) -> str:
        """(tokens, marks), where an adapter without a marker has no marks."""
        weight = self.unmerged.pop(f"{MARKER}.weight", np.zeros((0, self.config["d_model"])))
        bias = self.unmerged.pop(f"{MARKER}.bias", np.zeros(0))
        product = graph.op("MatMul", states, graph.constant(weight.T.astype(np.float32)))
        return graph.op("Add", product, graph.constant(bias.astype(np.float32)))

    def write_decoder(self, graph: Graph, done: Callable[[], object]) -> None:
        """One step for a batch: states (batch, tokens, width) -> logits, and the grown keys and values."""
        states, bias, padding = map(graph.input, ("states", "bias", "padding"))
        grown = []

        def by_head(rows: str) -> str:  # (batch, heads, tokens, head width)
            return graph.op("Transpose", graph.reshape(rows, 0, 0, *self._heads), perm=[0, 2, 1, 3])

        def add(states: str, attended: str, module: str) -> str:
            rows = graph.reshape(graph.op("Transpose", attended, perm=[0, 2, 1, 3]), 0, 0, -1)
            return graph.op("Add", states, *self._project(graph, rows, module, "o"))

        for number in range(self.config["num_decoder_layers"]):
            layer, places = f"decoder.block.{number}.layer", (2 * number, 2 * number + 1)
            normed = self._norm(graph, states, f"{layer}.0.layer_norm")
            query, *fresh = map(by_head, self._project(graph, normed, f"{layer}.0.SelfAttention", "q", "k", "v"))
            for place, new in zip(places, fresh, strict=True):
                grown.append(graph.op("Concat", graph.input(f"past{place}"), new, axis=2))
            states = add(states, _attend(graph, query, grown[-2], grown[-1], bias, rank=4), f"{layer}.0.SelfAttention")
            normed = self._norm(graph, states, f"{layer}.1.layer_norm")
            (query,) = map(by_head, self._project(graph, normed, f"{layer}.1.EncDecAttention", "q"))
            keys, values = (graph.input(f"memory{place}") for place in places)
            states = add(states, _attend(graph, query, keys, values, padding, rank=4), f"{layer}.1.EncDecAttention")
            states = self._feed_forward(graph, states, f"{layer}.2")
            done()
        logits = graph.linear(self._norm(graph, states, "decoder.final_layer_norm"), self.weight("lm_head"))
        graph.save([logits, *grown])

    def _project(self, graph: Graph, rows: str, module: str, *parts: str) -> list[str]:
        """Several projections of the same rows, as one product."""
        product = graph.linear(rows, np.concatenate([self.weight(f"{module}.{part}") for part in parts]))
        return graph.split(product, len(parts)) if len(parts) > 1 else [product]

    def _norm(self, graph: Graph, states: str, module: str) -> str:
        gain, epsilon = graph.constant(self.weight(module)), self.config["layer_norm_epsilon"]
        return graph.op("SimplifiedLayerNormalization", states, gain, axis=-1, epsilon=epsilon)

    def _feed_forward(self, graph: Graph, states: str, layer: str) -> str:
        normed = self._norm(graph, states, f"{layer}.layer_norm")
        gate, values = self._project(graph, normed, f"{layer}.DenseReluDense", "wi_0", "wi_1")
        hidden = graph.op("Mul", graph.op("FastGelu", gate), values)
        return graph.op("Add", states, *self._project(graph, hidden, f"{layer}.DenseReluDense", "wo"))


def _attend(graph: Graph, queries: str, keys: str, values: str, bias: str, *, rank: int) -> str:
    turned = graph.op("Transpose", keys, perm=[*range(rank - 2), rank - 1, rank - 2])
    scores = graph.op("Add", graph.op("MatMul", queries, turned), bias)  # T5 does not scale them
    return graph.op("MatMul", graph.op("Softmax", scores, axis=-1), values)
