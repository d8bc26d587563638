import json

import pytest

from gistline import Dialogue
from gistline.errors import InputError, UsageError
from gistline.runtime.checkpoint import LARGE
from gistline.training import own_writer
from gistline.training.held_out import hold_out
from gistline.training.own_writer import train_writer


@pytest.mark.parametrize(("size", "least", "held"), [(19, 0, 0), (5, 1, 1), (20, 0, 2), (35, 1, 3), (5000, 0, 100)])
def test_a_tenth_is_held_out_and_nothing_is_lost(size, least, held):
    training, validation = hold_out(range(size), 0, least)
    assert (len(validation), sorted([*training, *validation])) == (held, list(range(size)))


def test_dialogues_that_the_writer_would_never_be_given_are_refused(tmp_path):
    pairs = [(Dialogue.from_text("客户: 我的台灯坏了，请给我退款。\n客服: 好的，马上处理。"), "客户要求退款。")] * 5
    with pytest.raises(InputError, match="English"):
        train_writer(pairs, tmp_path / "own", 1, None, print)
    assert not (tmp_path / "own").exists()


def test_a_stopped_run_does_not_go_on_with_a_model_of_another_size(tmp_path, monkeypatch):
    def stop(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(own_writer, "_rouge", lambda summarizer, pairs: {})
    monkeypatch.setattr(own_writer, "tune", stop)
    pairs = [(Dialogue.from_text(f"Ana: Order {n} is late.\nRaj: Sorry."), f"Late order {n}.") for n in range(10, 15)]
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train_writer(pairs, tmp_path / "own", 1, None, print)
    (tmp_path / "config.json").write_text(json.dumps({"d_model": LARGE.width}))
    with pytest.raises(UsageError, match="unfinished run on google/flan-t5-base"):
        train_writer(pairs, tmp_path / "own", 1, tmp_path, print)
