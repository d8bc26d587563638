import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from sentencepiece import SentencePieceProcessor

from gistline.engines import prompts
from gistline.errors import ModelError
from gistline.runtime.cache import cache_root, cached_folder
from gistline.runtime.checkpoint import FAST, LARGE, Checkpoint, trained_writer
from gistline.runtime.convert import convert
from gistline.runtime.model import Model
from gistline.runtime.network import Network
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
        return torch.tensor(np.array([decoding.step([token] * 2)[0] for token in [0, *labels[:-1]]]))

    convert(base, checkpoint.adapter, tmp_path, quantize=False)
    np.testing.assert_allclose(logits(tmp_path), expected, atol=0.02)
    shutil.rmtree(tmp_path)

    assert Model(checkpoint).generate([prompt])[0].text
    quantized = logits(cache_root() / checkpoint.cache_name)
    assert (quantized.softmax(-1) - expected.softmax(-1)).abs().sum(-1).mean() / 2 < 0.05


def test_a_batch_gives_what_each_gives_alone(examples):
    model = Model(Checkpoint.shipped(FAST))
    asked = [prompts.brief(path.read_text("utf-8")) for path in sorted(examples.glob("*.txt"))]
    assert [reply.text for reply in model.generate(asked)] == [model.generate([prompt])[0].text for prompt in asked]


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
