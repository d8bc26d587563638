from pathlib import Path

import pytest
from hypothesis import settings

from gistline import Summarizer
from gistline.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session")
def summarizer():
    """The real embedded engine, at its fast size. Its first use downloads the model."""
    return Summarizer(fast=True)


@pytest.fixture
def command(capsys):
    """Runs `gistline ...` in this process, and gives (status, stdout, stderr)."""

    def run(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run
