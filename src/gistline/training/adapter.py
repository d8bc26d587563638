"""The base model with low-rank adapters (Hu et al. 2021), in the layout that runtime.convert merges."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import T5Config, T5ForConditionalGeneration
from transformers.utils import logging

from gistline.files import replacing
from gistline.runtime.marks import MARKER, MARKS

_RANKS = {768: 16, 1024: 12}  # by the model's width; both shipped adapters must fit in the package
_ENCODER_LAYERS = 8  # from the top; leaving the lower ones alone spares their backward pass


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight = frozen.weight
        self.enabled = True
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2).to(self.weight.dtype)  # (tokens, in)
        outputs = rows @ self.weight.T
        if self.enabled:
            outputs = torch.addmm(outputs, rows @ self.down.T, self.up.T)
        return outputs.view(*inputs.shape[:-1], -1)


def adapted_model(
    base: Path, adapter: Path | None, dtype: torch.dtype = torch.float32, *, marking: bool = False
) -> nn.Module:
    """The frozen base model, its matrices in `dtype`, with trainable adapters that start from `adapter`."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    # On a CPU, fused attention runs its backward pass in float32, which makes a step half as long again.
    config = T5Config.from_pretrained(base, dropout_rate=0.0)
    model: nn.Module = T5ForConditionalGeneration.from_pretrained(base, config=config, attn_implementation="eager")
    model.requires_grad_(False)
    top_layers = range(config.num_layers)[-_ENCODER_LAYERS:]
    adapted = ("decoder.block.", *(f"encoder.block.{layer}." for layer in top_layers))
    for name, module in list(model.named_modules()):
        if name.endswith(".act"):
            model.set_submodule(name, nn.GELU("tanh"))  # the same function in one kernel
        elif isinstance(module, nn.Linear):
            module.to(dtype)
            if name.startswith(adapted):
                model.set_submodule(name, LowRank(module, _RANKS[config.d_model]))
    if marking:
        model.add_module(MARKER, nn.Linear(config.d_model, len(MARKS)))
    if adapter:
        model.load_state_dict(load_file(adapter), strict=False)
    return model


@contextmanager
def untuned(model: nn.Module) -> Iterator[None]:
    """Within this block the model is the base model again."""
    adapters = [module for module in model.modules() if isinstance(module, LowRank)]
    for adapter in adapters:
        adapter.enabled = False
    try:
        yield
    finally:
        for adapter in adapters:
            adapter.enabled = True


def trainable(model: nn.Module) -> dict[str, nn.Parameter]:
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


def save_adapter(model: nn.Module, path: Path) -> None:
    with replacing(path) as draft:
        save_file({name: weight.detach().half().cpu() for name, weight in trainable(model).items()}, draft)
