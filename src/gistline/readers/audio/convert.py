"""Whisper's safetensors to an int8 CTranslate2 model, with NumPy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import whisper_spec
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from gistline.errors import ModelError

_COPIED = ("tokenizer.json", "preprocessor_config.json")
FILES = ("config.json", "generation_config.json", *_COPIED, "model.safetensors")

Weights = dict[str, Any]


def convert(source: Path, output: Path) -> None:
    try:
        config, generation = (json.loads((source / name).read_bytes()) for name in FILES[:2])
        spec = _model_spec(config, load_file(source / "model.safetensors"))
        spec.config.suppress_ids = generation["suppress_tokens"]
        spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
        spec.config.alignment_heads = generation["alignment_heads"]
        spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    except (SafetensorError, KeyError, ValueError, TypeError) as error:
        raise ModelError(f"{source} is not a whole Whisper model ({error!r}). Try openai/whisper-small.") from error
    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)[: config["vocab_size"]]
    tokens += [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]  # timestamps
    spec.register_vocabulary(tokens)
    spec.validate()
    spec.optimize("int8")
    spec.save(str(output))
    for name in _COPIED:
        shutil.copyfile(source / name, output / name)


def _model_spec(config: dict[str, Any], weights: Weights) -> Any:
    spec = whisper_spec.WhisperSpec(
        *(config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    for name in ("conv1", "conv2"):
        _fill_linear(getattr(spec.encoder, name), weights, f"model.encoder.{name}")
    embeddings = _tensor(weights, "model.decoder.embed_tokens.weight")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    for side in ("encoder", "decoder"):
        stack = getattr(spec, side)
        stack.position_encodings.encodings = _tensor(weights, f"model.{side}.embed_positions.weight")
        _fill_norm(stack, weights, f"model.{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            prefix = f"model.{side}.layers.{number}"
            _fill_attention(layer.self_attention, weights, f"{prefix}.self_attn", "qkv")
            if side == "decoder":
                _fill_attention(layer.attention, weights, f"{prefix}.encoder_attn", "q", "kv")
            _fill_norm(layer.ffn, weights, f"{prefix}.final_layer_norm")
            _fill_linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
            _fill_linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")
    return spec


def _tensor(weights: Weights, name: str) -> Any:
    return weights.pop(name).astype(np.float32, copy=False)


def _fill_attention(attention: Any, weights: Weights, prefix: str, *fused: str) -> None:
    weights[f"{prefix}.k_proj.bias"] = np.zeros_like(weights[f"{prefix}.q_proj.bias"])  # Whisper has none
    for linear, parts in zip(attention.linear, (*fused, ["out"]), strict=True):
        _fill_linear(linear, weights, *(f"{prefix}.{part}_proj" for part in parts))
    _fill_norm(attention, weights, f"{prefix}_layer_norm")


def _fill_linear(layer: Any, weights: Weights, *modules: str) -> None:
    layer.weight = np.concatenate([_tensor(weights, f"{module}.weight") for module in modules])
    layer.bias = np.concatenate([_tensor(weights, f"{module}.bias") for module in modules])


def _fill_norm(owner: Any, weights: Weights, module: str) -> None:
    owner.layer_norm.gamma = _tensor(weights, f"{module}.weight")
    owner.layer_norm.beta = _tensor(weights, f"{module}.bias")
