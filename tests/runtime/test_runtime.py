import threading
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import numpy as np
import pytest
import torch
from sentencepiece import SentencePieceProcessor

from gistline.engines import prompts
from gistline.errors import ModelError
from gistline.runtime.cache import cached_folder
from gistline.runtime.checkpoint import Checkpoint, trained_adapter
from gistline.runtime.convert import convert
from gistline.runtime.model import Model
from gistline.training.adapter import adapted_model


def test_the_converted_model_agrees_with_transformers(tmp_path):
    checkpoint = Checkpoint()
    base = checkpoint.base_folder()
    pieces = SentencePieceProcessor(model_file=str(base / "spiece.model"))
    prompt = prompts.notes("Ana: I'll tell the client by Tuesday.\nRaj: Thanks.", {"action": ""})
    target = "title: Client. action: Ana will tell the client by Tuesday."
    source, labels = (torch.tensor([pieces.encode(text, add_eos=True)]) for text in (prompt, target))
    with torch.no_grad():
        logits = adapted_model(base, checkpoint.adapter)(input_ids=source, labels=labels).logits
    expected = logits.log_softmax(-1).gather(-1, labels[..., None]).flatten().numpy()

    convert(base, checkpoint.adapter, tmp_path, quantize=False)
    (scored,) = ctranslate2.Translator(str(tmp_path)).score_batch(
        [[*pieces.encode(prompt, out_type=str), "</s>"]], [pieces.encode(target, out_type=str)]
    )
    (tmp_path / "model.bin").unlink()
    np.testing.assert_allclose(scored.log_probs, expected, atol=0.01)
    assert Model(checkpoint).chances([prompt], "title") == pytest.approx([np.exp(expected[0])], abs=0.05)


def test_each_adapter_has_its_own_place_in_the_cache(tmp_path):
    (tmp_path / "other").write_bytes(b"other")
    assert (
        len({Checkpoint(adapter=a).cache_name for a in (Checkpoint().adapter, None, tmp_path / "other")}) == 3
    )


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
    with pytest.raises(ModelError, match="not a finished model folder"):
        trained_adapter(tmp_path)
    (tmp_path / "adapter.safetensors").write_bytes(b"cut short")
    (tmp_path / "gistline.json").write_text('{"format": 2, "model": "writer"}')
    with pytest.raises(ModelError, match="Upgrade"):
        trained_adapter(tmp_path)
    with pytest.raises(ModelError, match="Cannot convert"):
        convert(Checkpoint().base_folder(), tmp_path / "adapter.safetensors", tmp_path)
