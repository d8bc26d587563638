"""Tuning the writer's adapter on (prompt, target) pairs, for a set time, resumably."""

import time
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from sentencepiece import SentencePieceProcessor
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from gistline.files import replacing
from gistline.runtime.checkpoint import ADAPTER_FILE, Checkpoint
from gistline.runtime.marks import MARKER
from gistline.training.adapter import adapted_model, save_adapter, trainable, untuned
from gistline.training.epochs import Batch, Epoch, batches_of
from gistline.training.runs import STATE_FILE

_BATCHES_PER_STEP = 2  # a batch is of like lengths, so mostly of one task; a step should mix them
_WARM_UP_STEPS = 20
_SAVE_EVERY = 120  # seconds
_PADDING_LABEL = -100
_MARKING = 1.5  # the weight of the marks in the loss
_MARKER_PACE = 10  # times the learning rate: it starts from nothing, and T5's states are small
_BASE_SHARE = 0.8  # of a replayed target; the rest is the written one


def tune(
    start: Checkpoint,
    epoch: Callable[[int], Epoch],
    folder: Path,
    minutes: float,
    learning_rate: float = 1.2e-3,
    marking: bool = False,
) -> None:
    """Train until `minutes` are spent, counting earlier runs in `folder`, and leave the adapter there."""
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    dtype = _fastest_dtype(device)
    base = start.base_folder()
    model = adapted_model(base, start.adapter, dtype, marking=marking).to(device)
    groups = [
        {"params": [weight], "pace": _MARKER_PACE if name.startswith(MARKER) else 1}
        for name, weight in trainable(model).items()
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    folder.mkdir(parents=True, exist_ok=True)
    step, spent = _resume(model, optimizer, folder / STATE_FILE)
    pieces = SentencePieceProcessor(model_file=str(base / "spiece.model"))
    # Seeding by step gives a resumed run fresh batches without replaying the old ones.
    batches = (batch for seed in count(step) for batch in batches_of(epoch(seed), pieces, seed))
    budget, saved = minutes * 60, spent
    shape = "Training: {percentage:3.0f}%|{bar}| {remaining} left{postfix}"
    with tqdm(total=budget, initial=min(spent, budget), bar_format=shape, mininterval=5) as bar:
        while spent < budget:
            group = list(islice(batches, _BATCHES_PER_STEP))
            began = time.monotonic()
            step += 1
            rate = learning_rate * min(1, step / _WARM_UP_STEPS, 1.5 * (1 - spent / budget))
            for weights in optimizer.param_groups:
                weights["lr"] = rate * weights["pace"]
            loss = sum(_backward(model, batch, device, dtype) for batch in group) / len(group)
            nn.utils.clip_grad_norm_(trainable(model).values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            spent += time.monotonic() - began
            bar.set_postfix(step=step, loss=f"{loss:.2f}", refresh=False)
            bar.update(min(spent, budget) - bar.n)
            if spent - saved > _SAVE_EVERY or spent >= budget:
                _save(model, optimizer, folder, step, spent)
                saved = spent


def _fastest_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 is several times faster than float32 where the processor has it, and far slower elsewhere."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def _backward(model: nn.Module, batch: Batch, device: torch.device, dtype: torch.dtype) -> float:
    sources, labels, marks = (
        pad_sequence(list(map(torch.as_tensor, part)), True, padding).to(device)
        for part, padding in zip(zip(*batch.examples, strict=True), (0, _PADDING_LABEL, np.nan), strict=True)
    )
    inputs = {"input_ids": sources, "attention_mask": sources != 0, "labels": labels, "use_cache": False}
    with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
        outputs = model(**inputs)
        loss = outputs.loss
        if batch.replayed:
            real = labels != _PADDING_LABEL
            with torch.no_grad(), untuned(model):
                base = model(**inputs).logits[real].float().softmax(-1)
            loss = torch.lerp(loss, nn.functional.cross_entropy(outputs.logits[real].float(), base), _BASE_SHARE)
    if hasattr(model, MARKER):
        known = ~marks.isnan()
        marked = model.get_submodule(MARKER)(outputs.encoder_last_hidden_state.float())
        missed = nn.functional.binary_cross_entropy_with_logits(marked[known], marks[known], reduction="sum")
        loss = loss + _MARKING * missed / sources.numel()
    loss.backward()
    return float(loss.detach())


def _save(model: nn.Module, optimizer: torch.optim.Optimizer, folder: Path, step: int, spent: float) -> None:
    tensors = {}
    for name, parameter in trainable(model).items():
        tensors[name] = parameter.detach()
        tensors |= {f"{name}/{part}": value for part, value in optimizer.state[parameter].items()}
    save_adapter(model, folder / ADAPTER_FILE)
    with replacing(folder / STATE_FILE) as draft:
        save_file(tensors, draft, {"step": str(step), "seconds": str(spent)})


def _resume(model: nn.Module, optimizer: torch.optim.Optimizer, path: Path) -> tuple[int, float]:
    if not path.exists():
        return 0, 0.0
    with safe_open(path, "pt") as saved:
        for name, parameter in trainable(model).items():
            parameter.data.copy_(saved.get_tensor(name))
            optimizer.state[parameter] = {
                part: saved.get_tensor(f"{name}/{part}").to(parameter.device, copy=True)
                for part in ("step", "exp_avg", "exp_avg_sq")
            }
        return int(saved.metadata()["step"]), float(saved.metadata()["seconds"])
