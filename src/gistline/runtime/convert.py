"""T5 safetensors to an int8 CTranslate2 model, with NumPy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor
from tqdm import tqdm

from gistline.errors import ModelError
from gistline.runtime.checkpoint import BASE_MODEL


class _Weights:
    """Reads one tensor at a time, so that the full-precision model is never in memory whole."""

    def __init__(self, base: Path, adapter: Path | None, quantize: bool) -> None:
        self._path = base / "model.safetensors"
        self._quantize = quantize
        self.unmerged = load_file(adapter) if adapter else {}

    def __getitem__(self, module: str) -> NDArray[np.float32]:
        with safe_open(self._path, "numpy") as tensors:  # closing it lets go of the mapped pages
            weight: NDArray[np.float32] = tensors.get_tensor(f"{module}.weight").astype(
                np.float32, copy=False
            )
        if f"{module}.up" in self.unmerged:
            up, down = (self.unmerged.pop(f"{module}.{part}").astype(np.float32) for part in ("up", "down"))
            weight = weight + up @ down
        return weight

    def fill(self, layer: Any, *modules: str) -> None:
        weight = np.concatenate([self[module] for module in modules])
        if self._quantize:  # CTranslate2's scheme: symmetric, with a scale for each row
            largest = np.maximum(weight.max(axis=1), -weight.min(axis=1))
            layer.weight_scale = 127 / np.where(largest == 0, np.float32(127), largest)
            weight *= layer.weight_scale[:, None]
            weight = np.rint(weight, out=weight).astype(np.int8)
        layer.weight = weight


def convert(base: Path, adapter: Path | None, output: Path, *, quantize: bool = True) -> None:
    """Write the model to `output`, merging the low-rank `adapter` before quantizing."""
    try:
        config = json.loads((base / "config.json").read_bytes())
        weights = _Weights(base, adapter, quantize)
        spec = _model_spec(config, weights)
        if weights.unmerged:
            raise ValueError("the adapter has layers that the model lacks")
        pieces = SentencePieceProcessor(model_file=str(base / "spiece.model"))
    except (SafetensorError, KeyError, ValueError, TypeError, RuntimeError) as error:
        raise ModelError(
            f"Cannot convert the model in {base} with the adapter {adapter}: {error}. "
            f"Both must be whole, and made for {BASE_MODEL}."
        ) from error
    vocabulary = [
        pieces.id_to_piece(i) if i < len(pieces) else f"<extra_{i}>" for i in range(config["vocab_size"])
    ]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.validate()
    spec.optimize()
    spec.save(str(output))
    shutil.copyfile(base / "spiece.model", output / "spiece.model")


def _model_spec(config: dict[str, Any], weights: _Weights) -> Any:
    spec = transformer_spec.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=common_spec.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    weights.fill(spec.encoder.embeddings[0], "shared")
    weights.fill(spec.decoder.embeddings, "shared")
    weights.fill(spec.decoder.projection, "lm_head")
    layers = len(spec.encoder.layer) + len(spec.decoder.layer)
    with tqdm(
        total=layers, desc="Preparing the model (once)", unit="layer", leave=False, disable=None
    ) as bar:
        for name, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
            stack.scale_embeddings = False
            stack.layer_norm.gamma = weights[f"{name}.final_layer_norm"]
            position_bias = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias"]
            for number, layer in enumerate(stack.layer):
                _fill_layer(layer, f"{name}.block.{number}.layer", weights)
                layer.self_attention.relative_attention_bias = position_bias
                layer.self_attention.relative_attention_max_distance = np.int32(
                    config.get("relative_attention_max_distance", 128)
                )
                bar.update()
    return spec


def _fill_layer(layer: Any, prefix: str, weights: _Weights) -> None:
    attentions = [(layer.self_attention, "SelfAttention", ("qkv", "o"))]
    if hasattr(layer, "attention"):
        attentions.append((layer.attention, "EncDecAttention", ("q", "kv", "o")))
    for position, (attention, name, fused) in enumerate(attentions):
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = weights[f"{prefix}.{position}.layer_norm"]
        for linear, parts in zip(attention.linear, fused, strict=True):
            weights.fill(linear, *(f"{prefix}.{position}.{name}.{part}" for part in parts))
    prefix = f"{prefix}.{len(attentions)}"
    layer.ffn.layer_norm.gamma = weights[f"{prefix}.layer_norm"]
    weights.fill(layer.ffn.linear_0, f"{prefix}.DenseReluDense.wi_0")
    weights.fill(layer.ffn.linear_0_noact, f"{prefix}.DenseReluDense.wi_1")
    weights.fill(layer.ffn.linear_1, f"{prefix}.DenseReluDense.wo")
