"""The real tiny Whisper, on two sentences that Piper's `ljspeech` and `john` voices synthesized."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gistline.errors import InputError, ModelError, UsageError
from gistline.readers import Options, read, read_participants

av = pytest.importorskip("av")
faster_whisper = pytest.importorskip("faster_whisper")

SPEECH = Path(__file__).parent / "speech"
TINY = {"whisper_model": "openai/whisper-tiny", "language": "en"}
RATE = 16_000
ANSWER_AT = 4


@pytest.fixture(scope="module")
def sides():
    """The question on one track, and later the answer on the other."""
    tracks = np.zeros((2, 8 * RATE), np.float32)
    for track, name, second in zip(tracks, ("question", "answer"), (0, ANSWER_AT), strict=True):
        speech = faster_whisper.decode_audio(str(SPEECH / f"{name}.mp3"))
        track[second * RATE :][: len(speech)] = speech
    return tracks


def record(path, *channels):
    layout = "stereo" if len(channels) == 2 else "mono"
    frame = av.AudioFrame.from_ndarray(np.stack(channels), format="fltp", layout=layout)
    frame.sample_rate = RATE
    with av.open(path, "w") as file:
        stream = file.add_stream("pcm_s16le" if path.suffix == ".wav" else "aac", rate=RATE, layout=layout)
        file.mux(stream.encode(frame) + stream.encode(None))
    return path


def who_said(dialogue, word):
    return [turn.speaker for turn in dialogue.turns if word in turn.text.lower()]


def test_a_mono_recording_names_nobody_and_reports_progress():
    reports = []
    (dialogue,) = read(SPEECH / "question.mp3", progress=reports.append, **TINY)
    assert who_said(dialogue, "meeting") == [None]
    assert (reports[0], reports[-1], sorted(reports)) == (0, 1, reports)


def test_each_side_of_a_call_is_a_speaker_despite_its_echo(sides, tmp_path):
    left, right = sides
    (dialogue,) = read(record(tmp_path / "call.m4a", left + right / 10, right + left / 10), **TINY)
    assert (who_said(dialogue, "meeting"), who_said(dialogue, "friday")) == (["Channel 1"], ["Channel 2"])
    assert dialogue.turns[-1].start == pytest.approx(ANSWER_AT, abs=0.6)


def test_a_stereo_microphone_does_not_make_speakers(sides, tmp_path):
    left, right = sides
    (dialogue,) = read(record(tmp_path / "room.mp4", left + right * 0.6, right + left * 0.6), **TINY)
    assert who_said(dialogue, "meeting") == who_said(dialogue, "friday") == [None]


def test_a_file_for_each_participant(sides, tmp_path):
    paths = [record(tmp_path / "Raj.wav", sides[1]), record(tmp_path / "Ana.wav", sides[0])]
    assert read_participants(paths, Options(**TINY)).speakers == ["Ana", "Raj"]


def test_rttm_names_only_the_speech_that_it_covers(sides, saved, tmp_path):
    rttm = saved("SPEAKER call 1 0.0 3.0 <NA> <NA> Ana <NA> <NA>\nSPEAKER other 1 4 4 <NA> <NA> Raj <NA> <NA>\n")
    (dialogue,) = read(record(tmp_path / "call.wav", sides.sum(axis=0)), rttm=rttm, **TINY)
    assert (who_said(dialogue, "meeting"), who_said(dialogue, "friday")) == (["Ana"], [None])


def test_silence_is_not_filled_with_words(tmp_path):
    with pytest.raises(InputError, match="nobody says anything"):
        read(record(tmp_path / "quiet.wav", np.zeros(RATE, np.float32)), **TINY)


def test_each_failure_names_its_cause(saved, tmp_path):
    clip = SPEECH / "question.mp3"
    with pytest.raises(InputError, match="cannot be decoded"):
        read(saved(b"RIFF\0\0\0\0WAVEcut short"), **TINY)
    with pytest.raises(InputError, match="line 1"):
        read(clip, rttm=saved("SPEAKER call 1 soon"), **TINY)
    with pytest.raises(UsageError, match="Choose from"):
        read(clip, **TINY | {"language": "english"})
    with pytest.raises(ModelError, match=r"config\.json"):
        read(clip, whisper_model=str(tmp_path))


def test_a_local_model_converts_and_runs_without_pytorch(tmp_path, monkeypatch):
    from huggingface_hub import hf_hub_download

    from gistline.readers.audio.convert import FILES

    for name in FILES:
        shutil.copy(hf_hub_download(TINY["whisper_model"], name), tmp_path)
    monkeypatch.setenv("GISTLINE_CACHE", str(tmp_path / "cache"))
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None); from gistline.readers import read; "
        "print(read(sys.argv[1], whisper_model=sys.argv[2])[0].turns[0].text)"
    )
    command = [sys.executable, "-c", script, SPEECH / "answer.mp3", tmp_path]
    assert "Friday" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_recording_is_summarized(command):
    status, out, _ = command(SPEECH / "answer.mp3", "--whisper-model", "openai/whisper-tiny", "--format", "json")
    assert status == 0
    assert json.loads(out)["points"][0]["evidence"][0]["speaker"] is None
