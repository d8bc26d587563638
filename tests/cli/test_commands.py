import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

GISTLINE = str(Path(sys.executable).with_name("gistline"))
QUOTE = ("--engine", "quote")


def test_json_has_one_line_for_each_conversation_and_renders_again(command, examples, tmp_path):
    files = (examples / "chat.txt", examples / "support.txt")
    assert command(*files, *QUOTE, "-o", tmp_path / "out.json") == (0, "", "")
    saved = [json.loads(line) for line in (tmp_path / "out.json").read_text("utf-8").splitlines()]
    assert [(summary["format"], summary["id"]) for summary in saved] == [(1, "chat"), (1, "support")]
    assert saved[0]["text"] == " ".join(point["text"] for point in saved[0]["points"])
    for name in ("text", "markdown", "json"):
        assert command("render", tmp_path / "out.json", "--format", name) == command(*files, *QUOTE, "--format", name)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (bytes(range(256)) * 4, "binary"), (None, "No such file")]
)
def test_a_bad_file_is_one_line_and_the_others_go_on(command, examples, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    status, out, err = command(tmp_path / "bad.txt", examples / "chat.txt", *QUOTE)
    assert (status, err.count("\n")) == (1, 1)
    assert cause in err
    assert out.startswith("chat (")


def test_wrong_usage_exits_2(command, examples):
    for option in (("--template", examples / "chat.txt"), ("--engine", "nothing")):
        status, out, err = command(examples / "chat.txt", *option)
        assert (status, out, err.count("\n")) == (2, "", 1)


def test_an_output_file_is_replaced_only_by_a_complete_one(command, examples, tmp_path):
    (out := tmp_path / "out.txt").write_text("Ana: Keep this.")
    assert command(examples / "chat.txt", tmp_path / "missing", *QUOTE, "-o", out)[0] == 1
    assert command(out, *QUOTE, "-o", out)[0] == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.txt", "Ana: Keep this.")]


def test_check_keeps_a_line_for_each_pair(command, tmp_path):
    talk = "Ana: I'll bring 3 cakes.\nRaj: Great."
    rows = [{"dialogue": talk, "summary": f"Ana will bring {count} cakes."} for count in ("three", "four")]
    (tmp_path / "pairs.jsonl").write_text(f"{json.dumps(rows[0])}\n{{broken\n{json.dumps(rows[1])}\n")
    status, out, err = command("check", "--pairs", tmp_path / "pairs.jsonl", "--format", "json", "--fast")
    assert [json.loads(line)["supported"] for line in out.splitlines()] == [True, False, False]
    assert status == 1
    assert "line 2" in err


def test_check_goes_on_after_a_row_that_cannot_be_judged(command, tmp_path):
    rows = [
        {"id": "a\x1b[2J", "dialogue": f"{at}Ana: I'll bake.", "summary": "Ana will bake."} for at in ("", "[0:09] ")
    ]
    (pairs := tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, out, err = command("check", "--pairs", pairs, "--since", "0:05", "--format", "json", *QUOTE)
    assert (status, ["error" in json.loads(line) for line in out.splitlines()]) == (1, [True, False])
    assert "has no times" in err
    assert command("check", "--pairs", pairs, *QUOTE)[1].startswith("Row a [2J\n")


@pytest.mark.parametrize("arguments", [lambda file: [file], lambda file: ["ask", file, "Who bakes?"]])
def test_a_conversation_that_cannot_be_filtered_stops_no_other(command, tmp_path, arguments):
    rows = [{"id": id, "dialogue": f"{at}Ana: I'll bake."} for id, at in (("untimed", ""), ("timed", "[0:09] "))]
    (file := tmp_path / "talks.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, out, err = command(*arguments(file), "--since", "0:05", "--format", "json", *QUOTE)
    assert (status, json.loads(out)["id"]) == (1, "timed")
    assert "'untimed' has no times" in err


def test_render_keeps_the_saved_summary(command, examples, tmp_path):
    command(examples / "chat.txt", *QUOTE, "-o", saved := tmp_path / "saved.json")
    assert command("render", saved, "--format", "text", "-o", saved)[0] == 2
    assert json.loads(saved.read_bytes())["id"] == "chat"


def test_a_terminal_shows_each_stage_and_is_left_clear(command, examples, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    status, _, err = command(examples / "chat.txt", *QUOTE)
    shown = err.replace("\x1b[K", "").split("\r")[:-1]
    assert (status, shown[0], shown[-1]) == (0, "Reading...", "")
    assert "Planning..." in shown


def run(*arguments, stdin=None, **variables):
    return subprocess.run(
        [GISTLINE, *arguments], input=stdin, env=os.environ | variables, capture_output=True, text=True
    )


def test_no_network_on_the_first_run(examples, tmp_path):
    result = run(examples / "chat.txt", GISTLINE_CACHE=str(tmp_path), HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "--engine quote" in result.stderr


def test_later_runs_need_no_network_and_no_pytorch(summarizer, examples, tmp_path):
    expected = summarizer.summarize(examples / "chat.txt").text
    result = run(
        *("-", "--format", "json", "--fast"),
        stdin=(examples / "chat.txt").read_text("utf-8"),
        HF_HUB_CACHE=str(tmp_path),
        HF_HUB_OFFLINE="1",
        PYTHONPROFILEIMPORTTIME="1",
    )
    assert json.loads(result.stdout)["text"] == expected
    assert "torch" not in result.stderr


def test_help_loads_nothing_heavy():
    result = run("--help", PYTHONPROFILEIMPORTTIME="1")
    assert "summarize" in result.stdout
    assert "numpy" not in result.stderr


def test_a_plain_chat_loads_nothing_for_other_formats(examples):
    script = "import sys, gistline.cli; gistline.cli.main(); print(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", script, examples / "chat.txt", *QUOTE], capture_output=True)
    loaded = set(result.stderr.decode().split())
    assert "gistline.readers.plain" in loaded
    assert not loaded & {"docx", "jinja2", "openpyxl", "pydantic", "rich", "tqdm", "gistline.readers.slack"}
