import io
import os
import random

import openpyxl
import pyarrow.parquet
import pytest

from gistline.errors import InputError, UsageError
from gistline.readers import Options, limits, read, read_file, read_stream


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


def test_a_fault_inside_a_file_names_the_file_once(saved):
    path = saved({"id": "talk", "dialogue": "[" * 5000})
    assert refusal(path).startswith(f"{path}: it is nested")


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


def test_too_many_cells(saved, monkeypatch):
    workbook = openpyxl.Workbook()
    for row in [["speaker", "text"], *[["Ana", "Hi"]] * 9]:
        workbook.active.append(row)
    workbook.save(path := saved(b""))
    monkeypatch.setattr(limits, "CELLS", 20)
    assert len(read(path)[0].turns) == 9
    monkeypatch.setattr(limits, "CELLS", 19)
    assert "19 cells" in refusal(path)


@pytest.mark.parametrize(("limit", "cause"), [("LINES", "rows"), ("BYTES_AT_ANY_RATIO", "when unpacked")])
def test_a_parquet_file_that_repeats_one_row_too_often(limit, cause, saved, monkeypatch):
    table = pyarrow.table({"speaker": ["Ana"] * 2000, "text": ["Hi " * 1000] * 2000})
    pyarrow.parquet.write_table(table, path := saved(b""))
    monkeypatch.setattr(limits, limit, 1999)
    assert cause in refusal(path)


def test_a_pipe_that_brings_too_much(monkeypatch):
    monkeypatch.setattr(limits, "PIPED_BYTES", 10)
    reading, writing = os.pipe()
    with io.FileIO(writing, "w") as pipe:
        pipe.write(b"Ana: Hello there")
    with io.FileIO(reading) as pipe, pytest.raises(InputError, match="a pipe may bring"):
        read_stream(pipe, "stdin", None, Options())


def test_a_caller_may_set_a_lower_limit(saved, zipped):
    text = "Ana: Hi\n" * 100
    for content in (text, zipped({"talk.txt": text})):
        with pytest.raises(InputError, match="more than 500 bytes"):
            read_file(saved(content), None, Options(max_bytes=500))
