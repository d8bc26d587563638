import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pytest
import torch
from sentencepiece import SentencePieceProcessor

from gistline import Summarizer
from gistline.engines import prompts
from gistline.errors import ModelError, UsageError
from gistline.runtime.cache import cache_root, cached_folder
from gistline.runtime.checkpoint import FAST, LARGE, Checkpoint, trained_writer
from gistline.runtime.convert import convert
from gistline.runtime.greedy import Text
from gistline.runtime.hardware import threads
from gistline.runtime.model import Model
from gistline.runtime.network import Decoding, Network
from gistline.training.adapter import adapted_model


def test_the_converted_model_agrees_with_transformers(tmp_path, examples):
    checkpoint = Checkpoint.shipped(FAST)
    base = checkpoint.base_folder()
    pieces = SentencePieceProcessor(model_file=str(base / "spiece.model"))
    prompt = prompts.notes((examples / "support.txt").read_text("utf-8"), {"action": ""})
    target = "title: Line fault. action: The agent will send an engineer on Thursday morning, and credit £15 today."
    source, labels = (pieces.encode(text, add_eos=True) for text in (prompt, target))
    with torch.no_grad():
        model = adapted_model(base, checkpoint.adapter)
        expected = model(input_ids=torch.tensor([source]), labels=torch.tensor([labels])).logits[0]

    def logits(folder):
        decoding = Network(folder).start([source, source * 2])  # so that the first is padded
        return torch.tensor(np.array([decoding.step([[token]] * 2)[0, 0] for token in [0, *labels[:-1]]]))

    convert(base, checkpoint.adapter, tmp_path, quantize=False)
    np.testing.assert_allclose(logits(tmp_path), expected, atol=0.02)
    shutil.rmtree(tmp_path)

    assert Model(checkpoint).generate([prompt])[0].text
    quantized = logits(cache_root() / checkpoint.cache_name)
    assert (quantized.softmax(-1) - expected.softmax(-1)).abs().sum(-1).mean() / 2 < 0.05


def test_a_batch_gives_what_each_gives_alone():
    """The replies are clear-cut, because int8 rounding differs with the size of a batch."""
    model = Model(Checkpoint.shipped(FAST))
    said = ["I will buy milk.", "I will send the signed contract to the bank on Friday.", "I will call the vet."]
    asked = [prompts.brief(f"Ana: {sentence}\nRaj: Thanks.") for sentence in said]
    together = [reply.text for reply in model.generate(asked)]
    assert together == [model.generate([prompt])[0].text for prompt in asked]
    assert all(word in text for word, text in zip(("milk", "contract", "vet"), together, strict=True))


def test_each_adapter_has_its_own_place_in_the_cache(tmp_path):
    (tmp_path / "other").write_bytes(b"other")
    assert len({Checkpoint(FAST, a).cache_name for a in (FAST.shipped_adapter, None, tmp_path / "other")}) == 3


def test_an_interrupted_build_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("GISTLINE_CACHE", str(tmp_path))

    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached_folder("model", interrupted)
    folder = cached_folder("model", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_two_at_once_build_once(tmp_path, monkeypatch):
    monkeypatch.setenv("GISTLINE_CACHE", str(tmp_path))
    builds = []

    def build(folder):
        builds.append(folder)
        threading.Event().wait(0.2)

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(cached_folder, ["model"] * 2, [build] * 2))) == 1
    assert len(builds) == 1


def test_a_damaged_or_newer_folder_is_refused(tmp_path):
    (tmp_path / "adapter.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match="not a finished model folder"):
        trained_writer(tmp_path)
    (tmp_path / "gistline.json").write_text('{"format": 2, "model": "writer"}')
    with pytest.raises(ModelError, match="Upgrade"):
        trained_writer(tmp_path)
    with pytest.raises(ModelError, match="Cannot convert"):
        convert(Checkpoint.shipped(FAST).base_folder(), tmp_path / "adapter.safetensors", tmp_path)


def test_a_writer_folder_that_names_no_pretrained_model_is_for_the_fast_one(tmp_path):
    (tmp_path / "adapter.safetensors").touch()
    (tmp_path / "gistline.json").write_text('{"format": 1, "model": "writer"}')
    assert trained_writer(tmp_path).pretrained == FAST


def test_a_local_copy_gets_the_adapter_of_its_size():
    assert Checkpoint.shipped(LARGE, Checkpoint.shipped(FAST).base_folder()).adapter == FAST.shipped_adapter


def test_a_guess_changes_nothing_but_the_number_of_steps(monkeypatch):
    model, steps = Model(Checkpoint.shipped(FAST)), []
    prompt = prompts.brief("Ana: I will send the signed contract to the bank on Friday.\nRaj: Thanks.")
    step = Decoding.step
    monkeypatch.setattr(Decoding, "step", lambda self, tokens: steps.append(tokens) or step(self, tokens))
    guessed, with_guesses = model.generate([prompt])[0], len(steps)
    monkeypatch.setattr(Text, "guess", lambda self: [])
    assert model.generate([prompt])[0].text == guessed.text
    assert with_guesses < len(steps) - with_guesses


def test_a_gpu_that_the_runtime_cannot_use_is_named_with_the_remedy(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(ModelError, match="pip install onnxruntime-gpu"):
        Summarizer(device="cuda")
    with pytest.raises(UsageError, match="Only the embedded writer"):
        Summarizer(device="cuda", engine="quote")


def test_threads_stay_within_the_cores_allowed(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0}, raising=False)
    assert threads() == 1
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert threads() == 3


def test_onnx_runtime_keeps_no_record_to_send_home(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run([sys.executable, "-c", "import gistline.runtime.network"], env=environment, check=True)
    assert not list(tmp_path.iterdir())
