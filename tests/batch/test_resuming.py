import resource
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from gistline import Summarizer
from gistline.batch.state import holding
from gistline.errors import ModelError


@pytest.fixture
def engine(monkeypatch):
    """Records the ids that are summarized, and raises `fault` for those that `fails` picks."""

    class Watched:
        fault = KeyboardInterrupt()

        def __init__(self):
            self.done, self.fails = [], lambda id: False

    watched, real = Watched(), Summarizer.summarize_many

    def summarize_many(self, dialogues):
        if any(watched.fails(dialogue.id) for dialogue in dialogues):
            raise watched.fault
        watched.done += [dialogue.id for dialogue in dialogues]
        return real(self, dialogues)

    monkeypatch.setattr(Summarizer, "summarize_many", summarize_many)
    return watched


@pytest.fixture
def interrupted(batch, chats, engine):
    """A job of 70 chats, stopped by Ctrl-C after the first 64."""
    engine.fails = "c64".__eq__
    status, rows, _, messages = batch(source := chats(70))
    assert (status, rows) == (130, None)
    assert "resume" in messages
    engine.done, engine.fails = [], lambda id: False
    return source


def test_killed_three_times_it_gives_the_unbroken_output(batch, batch_process, wait_for_work, chats, tmp_path):
    source, state = chats(800), tmp_path / "out.csv.resume"
    for _ in range(3):
        with subprocess.Popen([*batch_process, source, tmp_path / "out.csv"]) as process:
            wait_for_work(process, state)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    (tmp_path / ".out.csv.0123abcd.part").write_text("as a kill while writing leaves it")
    status, resumed, _, messages = batch(source, output="out.csv")
    assert status == 0
    assert "from an earlier run" in messages
    assert resumed.read_bytes() == batch(source, output="unbroken.csv")[1].read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.csv", "unbroken.csv"]


def test_only_what_changed_or_is_new_is_summarized(interrupted, batch, chats, chat, engine):
    lines = interrupted.read_text().splitlines()
    changed = chats([{"id": "new", "dialogue": chat(0)}, {"id": "c0", "dialogue": chat(999)}, *lines[2:65]])
    rows = batch(changed)[1]
    assert engine.done == ["new", "c0", "c64"]
    assert rows == batch(changed, output="fresh.jsonl")[1]


def test_other_settings_are_refused_and_lose_nothing(interrupted, batch, engine):
    status, rows, _, messages = batch(interrupted, "--length", "brief", "--redact", "--overwrite")
    assert (status, rows) == (2, None)
    assert "another --length, --redact" in messages
    assert len(batch(interrupted, "--length", "full")[1]) == 70
    assert len(engine.done) == 6


def test_a_state_from_a_later_release_or_another_program_is_left_alone(interrupted, batch, tmp_path):
    with closing(sqlite3.connect(state := tmp_path / "out.jsonl.resume")) as database:
        database.execute("PRAGMA user_version = 2")
    assert "Upgrade" in batch(interrupted)[3]
    state.write_text("Curriculum vitae" * 100)
    assert "not the state of a job" in batch(interrupted)[3]
    assert state.read_text().startswith("Curriculum")


def test_an_output_is_replaced_only_when_asked(batch, chats, tmp_path):
    _, first, errors, _ = batch(chats(["broken", {"dialogue": "Ana: Hello there."}]))
    source = chats(2)
    assert batch(source)[:3] == (2, first, errors)
    status, rows, errors, _ = batch(source, "--overwrite")
    assert (status, len(rows), errors) == (0, 2, None)
    assert batch(chats(["broken"]), "--overwrite")[:2] == (1, rows)
    assert "is the input" in batch(tmp_path / "out.jsonl", "--overwrite")[3]


def test_a_second_job_on_one_output_is_refused(batch, chats, tmp_path):
    with holding(state := tmp_path / "out.jsonl.resume", {}):
        status, rows, _, messages = batch(chats(1))
        assert (status, rows, state.exists()) == (2, None, True)
    assert "Another job is running" in messages


@pytest.mark.parametrize("fault", [ModelError("The server is down."), RuntimeError("bad allocation")])
def test_a_failing_engine_stops_the_job(fault, batch, chats, engine):
    engine.fault, engine.fails = fault, lambda id: len(engine.done) >= 64
    status, rows, errors, messages = batch(source := chats(70))
    assert (status, rows, errors) == (1, None, None)
    assert str(fault) in messages
    engine.fails = lambda id: False
    assert len(batch(source)[1]) == len(engine.done) == 70


def test_a_fault_in_one_conversation_is_its_own_and_quotes_nothing(batch, chats, engine):
    engine.fault, engine.fails = KeyError("what Ana said"), "c1".__eq__
    status, rows, (error,), _ = batch(chats(3))
    assert (status, [row["id"] for row in rows], error["id"]) == (1, ["c0", "c2"], "c1")
    assert "KeyError" in error["error"]
    assert "Ana" not in error["error"]


def test_a_full_disk_stops_the_job_and_keeps_its_work(batch, batch_process, chats, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    arguments = [*batch_process, source := chats(200), tmp_path / "out.jsonl"]
    stopped = subprocess.run(arguments, preexec_fn=limit_files, capture_output=True, text=True)
    assert (stopped.returncode, stopped.stderr.count("\n")) == (1, 1)
    assert "Cannot write" in stopped.stderr
    status, rows, _, messages = batch(source)
    assert (status, len(rows)) == (0, 200)
    assert "from an earlier run" in messages


def test_the_embedded_engine(command, chats, summarizer, tmp_path):
    source, output = chats(2), tmp_path / "out.csv"
    assert command("batch", source, output, "--fast")[0] == 0
    assert all(
        summary.text in output.read_text("utf-8").replace('""', '"') for summary in summarizer.summarize_many([source])
    )
