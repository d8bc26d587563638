import csv
import json
import shutil
from dataclasses import replace
from itertools import count

import pytest

from gistline import Dialogue, Summarizer
from gistline.dialogue import Turn
from gistline.errors import ModelError, UsageError
from gistline.evaluation.example import Example
from gistline.nets.base import LIKELIHOOD
from gistline.nets.folder import WEIGHTS_FILE, load_net
from gistline.nets.recurrent import Seq2seq
from gistline.nets.samples import encode, with_summary
from gistline.training import trainer
from gistline.training.examples import corpus_splits, read_examples
from gistline.training.own_net import train_net
from gistline.training.trainer import Budget

ROW = {"dialogue": "Customer: My lamp is broken.\nAgent: I can refund it.", "summary": "A lamp broke. Refund offered."}


def jsonl(path, *rows):
    path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
    return path


def test_a_net_gives_the_usual_summary(command, overfitted, calls, tmp_path):
    jsonl(tmp_path / "call.txt", *(f"{turn.speaker}: {turn.text}" for turn in calls[0].dialogue.turns))
    for name in ("leader-writer", "pointer-generator"):
        status, out, _ = command(tmp_path / "call.txt", "--engine", overfitted(name)[1], "--format", "json")
        summary = json.loads(out)
        assert (status, summary["kind"], summary["made_with"]["engine"]) == (0, "support", name)
        first = summary["points"][0]
        assert (first["key"], first["text"]) == ("question_description", "The customer's lamp AB-4471 is broken.")
        assert first["evidence"][0]["turn"] == 0
        assert [point["key"] for point in summary["points"]].count("solution") == 2


def test_what_a_net_cannot_do_is_quoted(overfitted, calls):
    summarizer = Summarizer(engine=overfitted("leader-writer")[1])
    answer = summarizer.ask(calls[1].dialogue, "Which parcel is late?")
    chinese = summarizer.summarize(Dialogue.from_text("客户: 我的台灯坏了，请给我退款。\n客服: 好的，马上处理。"))
    for summary, cause in ((answer, "no questions"), (chinese, "this language")):
        assert {point.quoted for point in summary.points} == {True}
        assert cause in summary.notes[0]
    meeting = summarizer.using("meeting").summarize(calls[0].dialogue)
    assert {point.key for point in meeting.points} == set(meeting.headings)


def test_chinese_with_explicit_key_points_trains_from_a_spreadsheet(command, tmp_path):
    rows = [
        (
            f"客户: 我的{thing}坏了，订单号是A{n}029。\n客服: 我可以给您{fix}。",
            f"订单A{n}029的{thing}坏了。可以{fix}。",
            "问题; 方案",
        )
        for n, (thing, fix) in enumerate([("台灯", "退款"), ("手机", "换货"), ("电脑", "维修")])
    ]
    with (tmp_path / "calls.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows([["通话记录"], ["Dialogue", "Summary", "Key points"], *rows])
    training = ("train", "leader-writer-no-rl", tmp_path / "calls.csv", "-o", tmp_path / "net", "--steps", 60)
    assert command(*training)[0] == 0
    assert {path.suffix for path in (tmp_path / "net").iterdir()} == {".json", ".safetensors"}
    summary = Summarizer(engine=tmp_path / "net").summarize(Dialogue.from_text(rows[1][0].replace("A1029", "K77")))
    assert [(point.key, point.text) for point in summary.points] == [
        ("问题", "订单K77的手机坏了。"),
        ("方案", "可以换货。"),
    ]
    assert summary.headings == {"问题": "问题", "方案": "方案"}

    weights = (tmp_path / "net" / WEIGHTS_FILE).read_bytes()
    status, _, err = command(*training)
    assert status == 2
    assert "overwrites nothing" in err
    assert (tmp_path / "net" / WEIGHTS_FILE).read_bytes() == weights


def test_unmatched_sentences_are_reported_and_secrets_stay_out(command, tmp_path):
    card = "4111 1111 1111 1111"
    row = {"dialogue": f"Customer: My card is {card}.", "summary": f"Paid by card {card}. The agent agreed."}
    _, out, _ = command(
        "train", "leader-writer", jsonl(tmp_path / "a.jsonl", row), "-o", tmp_path / "net", "--steps", 1
    )
    assert "match 1 of 2 summary sentences" in out
    assert (tmp_path / "net/unmatched.txt").read_text().startswith("1\tPaid by card XXXX")
    dialogue = Dialogue((Turn("Agent", "He is a nuisance.", private=True), Turn("Customer", "Hello.")))
    trained = train_net("seq2seq", [Example(dialogue, "support", ("Hello.",))], tmp_path / "other", Budget(steps=1))
    assert "nuisance" not in trained.net.vocabulary.words


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("{broken", "expected a row"),
        (ROW | {"summary": " "}, "expected a row"),
        (ROW | {"key_points": ["problem"]}, "1 keys for 2 sentences"),
        (ROW | {"points": [{"key": "problem"}]}, "points no. 1 text"),
        (ROW | {"topics": [0, 2]}, "beyond its 2 turns"),
        (ROW | {"focus": [{"start": 0, "end": 1, "who": "Agent", "target": "table"}]}, "no times"),
        (ROW | {"focus": [{"start": 2, "end": 1, "who": "Agent", "target": "table"}]}, "ends before it starts"),
        (ROW | {"dialogue": "Customer: " + "word " * 20_001}, "reads 1 to 20,000"),
    ],
)
def test_a_malformed_row_names_its_line_and_leaves_no_folder(command, tmp_path, row, cause):
    status, _, err = command(
        "train", "leader-writer", jsonl(tmp_path / "a.jsonl", ROW, "", row), "-o", tmp_path / "net"
    )
    assert status == 1
    assert "a.jsonl, line 3" in err
    assert cause in err
    assert not (tmp_path / "net").exists()


def test_the_search_is_allowed_the_longest_reference(calls, tmp_path):
    long = replace(calls[0], references=("word " * 99 + ". " + "The agent agreed. The customer agreed. " * 20,))
    train_net("leader-writer-no-rl", [long], tmp_path, Budget(steps=1))
    settings = load_net(tmp_path).net.settings
    assert (settings.search.longest, settings.most_points) == (101, 42)


def test_topics_and_focus_are_read(tmp_path):
    glance = {"start": 0, "end": 9, "who": "Raj", "target": "Ana"}
    row = ROW | {"dialogue": "[00:00] Ana: Hello there.\n[00:05] Raj: Hi.", "topics": "0, 1", "focus": [glance]}
    (example,) = read_examples(jsonl(tmp_path / "a.jsonl", row), "meeting")
    assert (list(example.topics), example.dialogue.turns[0].attention) == ([0, 1], 1)


def test_a_corpus_with_only_a_validation_file_is_split(tmp_path):
    rows = [{"dialog_id": str(n), "text": ["Hi", "Hello"], "summary": ["hi."]} for n in range(20)]
    (tmp_path / "valid.json").write_text(json.dumps(rows))
    training, _, test = corpus_splits("todsum", tmp_path)
    assert [example.dialogue.id for example in test] == ["18", "19"]
    assert len(training) == 18
    # Given as a file, it is not its own validation set.
    training, validation, _ = corpus_splits("todsum", tmp_path / "valid.json")
    assert (len(training), validation) == (20, None)


@pytest.mark.parametrize(
    "options", [("writer", "--steps", 5), ("seq2seq", "--minutes", 0), ("focus", "--size", "paper")]
)
def test_an_option_that_cannot_work_is_refused(command, tmp_path, options):
    status, _, err = command("train", options[0], "calls.jsonl", "-o", tmp_path, *options[1:])
    assert status == 2
    assert options[1] in err


def changed(**fields):
    return lambda data: json.dumps(json.loads(data) | fields).encode()


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        (WEIGHTS_FILE, lambda data: data[:-1] + bytes([data[-1] ^ 1]), "damaged: model.safetensors has changed"),
        ("vocabulary.json", lambda data: data[:50], "damaged: vocabulary.json has changed"),
        ("gistline.json", lambda data: data[:50], "not a finished model folder"),
        ("gistline.json", changed(format=2), "Upgrade gistline"),
        ("gistline.json", changed(model="newer-net"), "newer-net model"),
        ("gistline.json", changed(model="focus"), "focus model. Give a summarizing net's folder"),
        ("gistline.json", changed(settings={"width": "wide"}), "damaged: in gistline.json, width"),
        ("gistline.json", changed(settings={"width": 8, "vocabulary": 9}), "weights do not fit"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused(overfitted, tmp_path, file, damage, cause):
    folder = shutil.copytree(overfitted("leader-writer")[1], tmp_path / "net")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(ModelError, match=cause):
        Summarizer(engine=folder)


@pytest.mark.parametrize("stop_at", [6, 13])  # in each of the two stages
def test_a_stopped_run_resumes_to_the_same_weights(calls, tiny, tmp_path, monkeypatch, stop_at):
    def train(folder, seed=0):
        options = {"validation": calls, "settings": tiny("pointer-generator", dropout=0.2, batch=2), "seed": seed}
        train_net("pointer-generator", calls, tmp_path / folder, Budget(steps=14, clock=count().__next__), **options)
        return (tmp_path / folder / WEIGHTS_FILE).read_bytes()

    def loss(*arguments):
        if arguments[0].training and next(steps) == stop_at:
            raise KeyboardInterrupt
        return real_loss(*arguments)

    steps, real_loss = count(), Seq2seq.loss
    monkeypatch.setattr(Seq2seq, "loss", loss)
    monkeypatch.setattr(trainer, "_SAVE_EVERY", 0)
    monkeypatch.setattr(trainer, "_SAVING_SHARE", 1e9)
    with pytest.raises(KeyboardInterrupt):
        train("stopped")
    with pytest.raises(UsageError, match="other data or settings"):
        train("stopped", seed=1)
    resumed = train("stopped")
    assert next(steps) == 12 + 3 + 1  # both stages' steps, and the stopped one again
    assert resumed == train("whole")


def test_training_stops_early_and_keeps_the_best_weights(calls, tiny, tmp_path):
    text = "Refund a link escalated parcel cannot."
    options = {"validation": [replace(calls[0], references=(text,))], "settings": tiny("seq2seq")}
    trained = train_net("seq2seq", calls, tmp_path, Budget(steps=64), **options)
    (stage,) = trained.training["stages"]
    assert stage["steps"] < 64
    sample = with_summary(encode(calls[0].dialogue, vocabulary := trained.net.vocabulary), [(None, text)], vocabulary)
    assert trained.net.loss([sample], LIKELIHOOD).item() == pytest.approx(min(loss for _, loss in stage["checks"]))


def test_a_net_starts_from_another_and_gains_a_pointer(command, overfitted, calls, tmp_path):
    earlier, folder = overfitted("leader-writer-no-pointer")
    data = jsonl(tmp_path / "a.jsonl", ROW)
    assert (
        command("train", "leader-writer-no-rl", data, "-o", tmp_path / "net", "--steps", 1, "--start", folder)[0] == 0
    )
    net = load_net(tmp_path / "net").net
    assert (net.copies, net.vocabulary) == (True, earlier.net.vocabulary)
    assert net.writer.embedding.table.allclose(earlier.net.writer.embedding.table, atol=0.01)
    for other in ("seq2seq", "topicseg"):
        assert "other layers" in command("train", other, data, "-o", tmp_path / "other", "--start", folder)[2]
