import csv
import json
import random
from pathlib import Path

import pytest
import torch
from safetensors import safe_open
from sentencepiece import SentencePieceProcessor

from gistline.evaluation.corpora import authored
from gistline.runtime.checkpoint import FAST, Checkpoint
from gistline.runtime.marks import OVERTURNED, WANTED
from gistline.training.adapter import adapted_model
from gistline.training.epochs import Epoch
from gistline.training.heads import fit
from gistline.training.lessons import Lessons, Marking
from gistline.training.tune import STATE_FILE, tune
from gistline.training.variation import first_names, varied

DIALOGUES = Path(__file__).parents[2] / "data/dialogues"


def test_a_head_predicts_what_it_was_fitted_to():
    labelled = [({"size": size / 50 - 1, "noise": size % 2}, size > 50) for size in range(100)] * 20
    for strength in (1.0, None):
        small, large = fit(labelled, strength).chances([{"size": -0.9}, {"size": 0.9, "unseen": 1}])
        assert small < 0.5 < large


def test_variation_renames_the_labels_with_the_dialogue():
    rows = list(authored.rows(DIALOGUES, "train"))
    names, changed = first_names(rows), 0
    for row in rows[::20]:
        before, after = authored.example(row), authored.example(varied(row, names, random.Random(0)))
        renamed = dict(zip(before.dialogue.speakers, after.dialogue.speakers, strict=True))
        changed += before.dialogue != after.dialogue
        for old, new in zip(before.points, after.points, strict=True):
            assert old.owner not in renamed or new.owner == renamed[old.owner]
    assert changed > 40


def test_tuning_resumes_where_it_stopped(tmp_path):
    steps = []
    for minutes in (0.001, 0.001, 0.2):
        tune(
            Checkpoint.shipped(FAST), lambda _: Epoch([("Say it.", "Done.")], [("Again.", "Done.")]), tmp_path, minutes
        )
        with safe_open(tmp_path / STATE_FILE, "pt") as state:
            steps.append(int(state.metadata()["step"]))
    assert steps[0] == steps[1] < steps[2]


def test_an_adapter_learns_marks_with_the_writing(tmp_path):
    prompt = "Ana: Monday. Raj: No, Friday."
    marking = Marking([("Monday.", True), ("No, Friday.", False)], frozenset({"friday"}))
    epoch = Epoch([(prompt, "Friday.")], markings={prompt: marking})
    tune(Checkpoint.shipped(FAST), lambda _: epoch, tmp_path, 0.15, marking=True)
    model = adapted_model(
        base := Checkpoint.shipped(FAST).base_folder(), tmp_path / "adapter.safetensors", marking=True
    )
    pieces = SentencePieceProcessor(model_file=str(base / "spiece.model"))
    source = pieces.encode(prompt, add_eos=True)
    marks = model.marker(model.encoder(torch.tensor([source])).last_hidden_state)[0]
    monday, friday = (marks[source.index(*pieces.encode(day))] for day in ("Monday", "Friday"))
    assert monday[OVERTURNED] > friday[OVERTURNED]
    assert friday[WANTED] > monday[WANTED]


def test_every_lesson_marks_words_of_its_own_prompt():
    for row in list(authored.rows(DIALOGUES, "train"))[::100]:
        lessons = Lessons(authored.example(row), random.Random(0))
        for prompt, target in (*lessons.notes(), *lessons.cued()):
            assert target
            assert all(text in prompt for text, _ in lessons.marking().utterances)


def test_a_trained_folder_is_an_engine_and_is_never_overwritten(command, examples, tmp_path, monkeypatch):
    monkeypatch.setenv("GISTLINE_CACHE", str(tmp_path / "cache"))
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        rows = [(f"Ana: Order {n} is late.\nRaj: Sorry.", f"Late order {n}.") for n in range(10, 20)]
        csv.writer(file, delimiter=";").writerows([["Past calls"], ["Dialogue", "Summary"], *rows])
    training = ("train", "writer", tmp_path / "pairs.csv", "-o", tmp_path / "own", "--minutes", 0.02)
    assert command(*training)[0] == 0
    assert {"format", "before", "after"} <= json.loads((tmp_path / "own/gistline.json").read_text()).keys()
    status, out, _ = command(examples / "chat.txt", "--engine", tmp_path / "own", "--format", "json")
    assert status == 0
    assert json.loads(out)["points"]
    assert "overwrites nothing" in command(*training)[2]


@pytest.mark.parametrize("row", ["{broken", '{"dialogue": "Ana: Hi"}'])
def test_a_malformed_row_names_its_line(command, tmp_path, row):
    (tmp_path / "pairs.jsonl").write_text(f'{{"dialogue": "Ana: Hi", "summary": "Hi."}}\n{row}\n')
    status, _, err = command("train", "writer", tmp_path / "pairs.jsonl", "-o", tmp_path / "own")
    assert status == 1
    assert "line 2" in err
