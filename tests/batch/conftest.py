import json
import sys
import time

import pytest


def _chat(number):
    return f"Ana: Can you send invoice {number} by Friday?\nRaj: Yes, I will send invoice {number} on Thursday."


@pytest.fixture
def chat():
    return _chat


@pytest.fixture
def chats(tmp_path):
    """Write a JSONL file of these rows, or of so many short chats."""

    def save(rows, name="in.jsonl"):
        rows = [{"id": f"c{n}", "dialogue": _chat(n)} for n in range(rows)] if isinstance(rows, int) else rows
        path = tmp_path / name
        path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows))
        return path

    return save


@pytest.fixture
def batch(command, tmp_path):
    """Run a job with the quote engine. Gives the status, the rows, the rows of the errors file, and the messages."""

    def lines(path):
        return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else None

    def run(source, *options, output="out.jsonl"):
        status, printed, messages = command("batch", source, tmp_path / output, "--engine", "quote", *options)
        assert not printed
        rows = lines(tmp_path / output) if output.endswith(".jsonl") else tmp_path / output
        return status, rows, lines(tmp_path / f"{output}.errors.jsonl"), messages

    return run


@pytest.fixture(scope="session")
def wait_for_work():
    """Wait until a job has saved a chunk or two more."""

    def wait(process, state):
        before = state.stat().st_size if state.exists() else 0
        while not (state.exists() and state.stat().st_size > before + 150_000):
            assert process.poll() is None
            time.sleep(0.005)

    return wait


@pytest.fixture(scope="session")
def batch_process():
    """The start of a command line that runs a job in a process of its own."""
    return [sys.executable, "-c", "import sys, gistline.cli; sys.exit(gistline.cli.main())", "batch", "--engine=quote"]
