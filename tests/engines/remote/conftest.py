import re

import pytest

from gistline import Dialogue, Summarizer
from gistline.engines.remote import client

from .mock import Mock

_SUBJECTS = ["boiler", "website", "catering", "insurance", "parking", "newsletter"]


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("GISTLINE_API_KEY", "GISTLINE_TIMEOUT", "GISTLINE_CONCURRENCY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.001)


@pytest.fixture
def mock():
    with Mock() as server:
        yield server


@pytest.fixture
def remote(mock):
    """Makes a Summarizer that writes with the mock."""
    return lambda kind="meeting", **settings: Summarizer(kind, engine=mock.url, **{"model": "tiny"} | settings)


@pytest.fixture
def chat():
    return Dialogue.from_text(
        "Ana: The login page is broken again.\n"
        "Raj: I'll fix the login page by Friday.\n"
        "Ana: Good. The budget for testing is 400 euros."
    )


@pytest.fixture
def meeting():
    """Six subjects of about 180 words each, and a task at the end of each."""
    turns = []
    for name in _SUBJECTS:
        for step in range(6):
            turns.append(f"Ana: We looked at the {name} costs again, and {name} offer {step + 2} still seems high.")
            turns.append(f"Raj: The {name} people say that their {name} price cannot go any lower now.")
        turns.append(f"Mei: I'll send the {name} contract on Friday.")
    return Dialogue.from_text("\n".join(turns))


@pytest.fixture
def note_taker():
    """Answers as a model would that has read `meeting`."""

    def answer(request):
        if "Labels" not in request.prompt:
            return "The team went through contracts, from the boiler to the newsletter."
        titles = [f"title: {name} costs" for name in dict.fromkeys(re.findall(r"at the (\w+) costs", request.prompt))]
        tasks = re.findall(r"Mei: I'll (send .*)", request.prompt)
        return "\n".join([*titles, *(f"action: Mei will {task}" for task in tasks), "problem: none"])

    return answer
