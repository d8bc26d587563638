import json
from io import BytesIO

import pytest

from gistline.errors import InputError
from gistline.render import FORMATS
from gistline.render.saved import load_summaries

# Format 1 with none of its optional fields. Every later release must open it.
SAVED = {
    "format": 1,
    "id": "standup",
    "kind": "meeting",
    "language": "en",
    "text": "Ana will tell the client by Tuesday.",
    "points": [
        {
            "key": "action",
            "text": "Ana will tell the client by Tuesday.",
            "quoted": False,
            "topic": 0,
            "owner": "Ana",
            "due": "Tuesday",
            "evidence": [{"turn": 17, "span": [6, 22], "speaker": "Ana", "start": 312.4, "text": "I'll tell them."}],
        }
    ],
    "topics": [{"title": "Release date", "first_turn": 0, "last_turn": 19}],
    "turns": {"total": 20, "private": 0},
    "made_with": {"version": "0.1.0", "engine": "embedded"},
}


def loaded(point=None, **fields):
    edited = SAVED | {"points": [SAVED["points"][0] | (point or {})]} | fields
    return load_summaries(BytesIO(json.dumps(edited, indent=2).encode()), "saved.json")[0]


def test_text_shows_where_each_sentence_comes_from():
    assert FORMATS["text"](loaded(), True) == (
        "standup (meeting, 20 turns)\n\nAction\n"
        "  - Ana will tell the client by Tuesday. [owner Ana, due Tuesday; turn 17 at 5:12]\n"
        "      17 Ana: I'll tell them.\n"
    )


def test_an_edit_reaches_the_whole_text():
    assert json.loads(FORMATS["json"](loaded({"text": "Edited."}), False))["text"] == "Edited."


def test_what_was_said_stays_text():
    summary = loaded({"text": "<script> [x](y)\n# big \x1b[2J"})
    assert "- \\<script\\> \\[x\\](y) \\# big \\[2J" in FORMATS["markdown"](summary, False)
    assert "\x1b" not in FORMATS["text"](summary, False)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"format": 2}, "Upgrade"),
        ({"point": {"text": None}}, "points.0.text"),
        ({"point": {"topic": 4}}, "topic 4"),
    ],
)
def test_a_bad_edit_is_named(edit, cause):
    with pytest.raises(InputError, match=cause):
        loaded(**edit)
