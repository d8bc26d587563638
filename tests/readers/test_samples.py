"""Each sample stands beside the reading that it should have."""

import json
from pathlib import Path

import pytest

from gistline.readers import read

FILES = sorted(path for path in (Path(__file__).parent / "samples").iterdir() if "expected" not in path.name)
TEXTS = [path for path in FILES if path.suffix not in (".zip", ".docx", ".xlsx")]

RESAVED = {
    "utf-16": lambda text: text.encode("utf-16"),
    "bom and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "blank lines around": lambda text: f"\n\n{text}\n \n".encode(),
    "code fence": lambda text: f"```\n{text}\n```\n".encode(),
}


def reading(path):
    return [[(t.speaker, t.text, t.start, t.private) for t in dialogue.turns] for dialogue in read(path)]


def expected(path):
    conversations = json.loads(path.with_suffix(".expected.json").read_bytes())["conversations"]
    return [[(t["speaker"], t["text"], t["start"], t.get("private", False)) for t in c["turns"]] for c in conversations]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_a_sample_is_recognized_by_content_alone(path, saved):
    assert reading(saved(path.read_bytes())) == reading(path) == expected(path)


@pytest.mark.parametrize("way", RESAVED)
def test_saving_a_sample_another_way_changes_nothing(way, saved):
    for path in TEXTS:
        assert reading(saved(RESAVED[way](path.read_text("utf-8-sig")))) == expected(path), path.name


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zoë: It’s £5 at the café.\nRaj: Fine.", "cp1252"),
        ("Ana: it’s £5\nBob: ok", "cp1252"),
        ("Иван: Привет, как дела?\nОля: Хорошо, спасибо", "cp1251"),
        ("王伟: 你好，明天开会吗？\n李娜: 是的，下午三点。", "gbk"),
        ("田中: 明日は会議ですか。\n佐藤: はい、三時からです。", "iso-2022-jp"),
        ("Ana: Shall we ship on Friday?\nRaj: Yes, that suits me.", "utf-16-le"),
    ],
)
def test_legacy_encodings(text, encoding, turns):
    assert turns(text.encode(encoding)) == turns(text)
