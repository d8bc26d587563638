import io
import json
import zipfile
from pathlib import Path

import pytest

from gistline.readers import read


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


def _as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def saved(tmp_path):
    """Write text, bytes or JSON to a file whose name gives no hint."""

    def save(content, name="talk"):
        path = tmp_path / name
        path.write_bytes(_as_bytes(content))
        return path

    return save


@pytest.fixture
def zipped():
    def pack(members):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, _as_bytes(content))
        return packed.getvalue()

    return pack


@pytest.fixture
def turns(saved):
    """The speaker, text and start of each turn in a file of one conversation."""

    def read_one(content, name="talk", **options):
        (dialogue,) = read(saved(content, name), **options)
        return [(turn.speaker, turn.text, turn.start) for turn in dialogue.turns]

    return read_one
