import random

import pytest

from gistline.errors import InputError, UsageError
from gistline.readers import limits, read


def refusal(path, **options):
    with pytest.raises(InputError) as caught:
        read(path, **options)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    return message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (random.Random(0).randbytes(4000), "binary"),
        (bytes(4000), "binary"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "binary"),
        (b"%PDF-1.7", "PDF"),
        (b"<!DOCTYPE html><p>Ana: Hi", "HTML"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"WEBVTT\n", "no cues"),
        (b"[" * 100_000, "nested"),
        (b'{"a":' * 100_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_conversation(content, cause, saved):
    assert cause in refusal(saved(content))


def test_a_folder_and_a_missing_path(tmp_path):
    assert "folder" in refusal(tmp_path)
    assert "No such file" in refusal(tmp_path / "gone.txt")


def test_the_format_can_be_forced(saved):
    path = saved("speaker,text\nAna,Hi")
    assert read(path, input_format="plain")[0].speakers == []
    assert "JSON" in refusal(path, input_format="json")
    with pytest.raises(UsageError, match="whatsapp"):
        read(path, input_format="fax")


def test_a_file_above_the_size_limit_is_not_read(saved):
    path = saved("Ana: Hi\n")
    with path.open("r+b") as file:
        file.truncate(limits.BYTES + 1)
    assert "bytes" in refusal(path)


def test_too_many_lines(saved):
    assert "lines" in refusal(saved("a\n" * (limits.LINES + 1)))


@pytest.mark.parametrize("member", ["_chat.txt", "word/document.xml", "xl/workbook.xml", "general/2025-04-01.json"])
def test_an_archive_that_unpacks_too_far(member, saved, zipped, monkeypatch):
    monkeypatch.setattr(limits, "BYTES_AT_ANY_RATIO", 1000)
    assert "when unpacked" in refusal(saved(zipped({member: " " * 2_000_000, "users.json": []})))


def test_archives_in_an_archive_share_one_allowance(saved, zipped, monkeypatch):
    monkeypatch.setattr(limits, "BYTES_AT_ANY_RATIO", 3_000_000)
    document = zipped({"word/document.xml": f"<p><t>Ana: Hi</t>{' ' * 2_000_000}</p>"})
    assert "when unpacked" in refusal(saved(zipped({"a.docx": document, "b.docx": document})))
