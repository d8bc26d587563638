"""Against a real llama.cpp server, with a model so small that the check has work to do."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from gistline import Dialogue, Summarizer
from gistline.engines.remote.tokens import most_tokens
from gistline.errors import ModelError

from .smollm import smollm

KEY = "only-for-tests"
CONTEXT = "512"  # tokens; it soon ends a reply that goes round in circles


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    if shutil.which("llama-server"):
        options = ["--host", "127.0.0.1", "--port", port, "-c", CONTEXT, "--api-key", KEY, "-np", "1"]
        arguments = ["llama-server", "-m", smollm(), *options]
    else:
        arguments = [sys.executable, "-P", Path(__file__).with_name("llama_server.py"), smollm(), port, CONTEXT, KEY]
    url, log = f"http://127.0.0.1:{port}", tmp_path_factory.mktemp("llama") / "log"
    with log.open("w") as file, subprocess.Popen(arguments, stdout=file, stderr=file) as server:
        try:
            deadline = time.monotonic() + 120
            while not _is_healthy(url):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield url
        finally:
            server.kill()


def _is_healthy(url):
    with suppress(httpx2.TransportError):
        return httpx2.get(f"{url}/health", trust_env=False).is_success


@pytest.fixture(autouse=True)
def key(plain_environment, monkeypatch):
    monkeypatch.setenv("GISTLINE_API_KEY", KEY)


def test_the_model_writes_a_point_that_passes_the_check(llama, chat):
    summary = Summarizer("chat", engine=llama).summarize(chat)
    assert summary.notes == ()
    assert any(not point.quoted and "login page" in point.text for point in summary.points)
    for point in summary.points:
        assert point.evidence
        assert all(chat.turns[said.turn].text[slice(*said.span)] == said.text for said in point.evidence)


def test_the_command_gives_a_line(llama, command, examples):
    status, out, _ = command(examples / "chat.txt", "--engine", f"{llama}/v1", "--model", "smol", "--length", "line")
    assert status == 0
    assert "cabin" in out and "quotations stand in" not in out


def test_text_beyond_the_context_is_quoted_and_reported(llama):
    serials = " ".join(f"The serial that you need is {7**power}." for power in (250, 260, 270))
    dialogue = Dialogue.from_text(f"Raj: {serials}")
    summary = Summarizer("support", engine=llama).summarize(dialogue)
    assert summary.points
    assert any("too small a context" in note for note in summary.notes)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Customer: My internet has been dropping since Monday, and my account number is BL-48213."),
        ("de", "Die Lieferung aus Hamburg kommt leider erst am Freitag, also müssen wir den Kunden informieren."),
        ("fi", "Toimitus tulee valitettavasti vasta perjantaina, joten meidän täytyy ilmoittaa asiakkaalle."),
        ("zh", "新版本的登录页面还有问题，客户已经投诉了。"),
        ("hi", "डिलीवरी शुक्रवार को आएगी।"),
    ],
)
def test_the_estimate_of_tokens_is_not_below_the_servers_count(llama, language, text):
    headers = {"Authorization": f"Bearer {KEY}"}
    counted = httpx2.post(f"{llama}/tokenize", json={"content": text}, headers=headers, trust_env=False).json()
    assert most_tokens(text, language) >= len(counted["tokens"])


def test_a_wrong_key_is_an_error(llama, chat, monkeypatch):
    monkeypatch.setenv("GISTLINE_API_KEY", "another")
    with pytest.raises(ModelError, match="rejected the key"):
        Summarizer(engine=llama, model="smol").summarize(chat)
