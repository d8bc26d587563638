import argparse
import io
import json

import pytest

from gistline.cli import read as command
from gistline.readers import read


@pytest.fixture
def run(capsys):
    def run_read(*arguments):
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        return command.run(parser.parse_args(map(str, arguments))), *capsys.readouterr()

    return run_read


def texts(output):
    return [turn["text"] for found in json.loads(output)["conversations"] for turn in found["turns"]]


def test_what_is_printed_reads_back(run, samples, saved):
    for path in samples.iterdir():
        if "expected" not in path.name:
            status, output, _ = run(path)
            assert (status, read(saved(output))) == (0, read(path)), path.name


def test_a_failing_input_does_not_stop_the_others(run, saved, tmp_path):
    status, output, errors = run(tmp_path / "gone", saved("Ana: Hi"))
    assert (status, texts(output)) == (1, ["Hi"])
    assert errors.startswith("gistline: ")
    assert errors.count("\n") == 1


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("王伟：你好".encode())))
    assert texts(run("-")[1]) == ["你好"]


def test_one_conversation_of_an_export(run, samples):
    export = samples / "slack_export.zip"
    assert len(texts(run(export, "--conversation", "#General")[1])) == 2
    status, _, errors = run(export, "--conversation", "sales")
    assert status == 1
    assert "general, release" in errors


def test_until_includes_its_whole_day(run, samples):
    output = run(samples / "whatsapp_android_us.txt", "--since", "2025-03-04 12:00", "--until", "2025-03-04")[1]
    assert list(map(bool, texts(output))) == [False, True, True, False]


def test_renaming_a_speaker_who_is_not_there_is_pointed_out(run, samples):
    status, output, errors = run(samples / "whisperx.srt", "--speaker", "SPEAKER_00=Ana", "--speaker", "S1=Raj")
    assert (status, json.loads(output)["conversations"][0]["turns"][0]["speaker"]) == (0, "Ana")
    assert "'S1'" in errors


@pytest.mark.parametrize("option", [("--since", "3/4/25"), ("--speaker", "Ana"), ("--input-format", "fax")])
def test_wrong_usage(option, run):
    with pytest.raises(SystemExit, match="2"):
        run("talk.txt", *option)
