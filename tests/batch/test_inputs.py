import csv
import io
import json

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gistline.batch.entries import entries
from gistline.readers import Options, limits, read


def understood(path):
    return [(entry.id, entry.read()[0].turns) for entry in entries(path, (), None, Options())]


def test_a_row_is_the_summary_that_summarize_gives(batch, command, chats):
    source = chats(3)
    status, rows, errors, _ = batch(source)
    alone = map(json.loads, command(source, "--engine", "quote", "--format", "json")[1].splitlines())
    assert (status, errors) == (0, None)
    assert all(summary.items() <= row.items() for summary, row in zip(alone, rows, strict=True))
    assert command("render", source.with_name("out.jsonl"))[0] == 0


def test_every_sample_is_understood_as_the_readers_understand_it(examples):
    samples = sorted((examples.parent / "tests/readers/samples").iterdir())
    for path in (path for path in samples if not path.name.endswith(".expected.json")):
        assert understood(path) == [(dialogue.id, dialogue.turns) for dialogue in read(path)], path.name


def test_bad_records_go_to_the_errors_file_and_the_rest_go_on(batch, chats, chat):
    bad = ['{"id": "cut', "7", {"id": "blank", "dialogue": " "}, {"id": "none"}, {"id": "number", "dialogue": 5}]
    source = chats([*bad, {"id": "é", "dialogue": chat(1)}])
    with source.open("ab") as file:
        file.write(b'{"id": "bytes", "dialogue": "Ana: \xff"}\n' + '{"id": "ü", "dialogue": "Zoë: Ça va?"}'.encode())
    status, rows, errors, messages = batch(source)
    assert (status, [row["id"] for row in rows]) == (1, ["é", "ü"])
    assert [(error["read_from"][-1], error["id"]) for error in errors] == [
        ("1", None), ("2", None), ("3", "blank"), ("4", "none"), ("5", "number"), ("7", None)
    ]  # fmt: skip
    assert "6 records failed" in messages


def test_a_file_with_nothing_to_summarize_writes_no_output(batch, chats):
    status, rows, _, messages = batch(chats([{"id": 1, "weight": 2}]))
    assert (status, rows) == (1, None)
    assert "id, weight" in messages


def test_repeated_and_missing_ids_lose_nothing(batch, chats, chat):
    same = {"id": 7, "dialogue": chat(1)}
    _, rows, _, messages = batch(chats([same, {"dialogue": chat(2)}, {"id": 7, "dialogue": chat(3)}, same]))
    assert [row["id"] for row in rows] == ["7", "in-2", "7", "7"]
    assert "invoice 3" in rows[2]["text"]
    assert "2 rows repeat an id" in messages


def test_rows_of_unlabelled_speech_with_an_id_each_are_conversations(batch, chats):
    rows = batch(chats([{"id": n, "text": f"Please call me back about order {n}."} for n in range(3)]))[1]
    assert [row["id"] for row in rows] == ["0", "1", "2"]


def test_a_json_list_of_rows_has_columns_too(batch, chats, chat):
    rows = batch(chats([[{"dialogue": chat(n), "shift": n} for n in range(2)]], "in.json"))[1]
    assert [(row["id"], row["shift"]) for row in rows] == [("in-1", 0), ("in-2", 1)]


def test_a_folder(batch, tmp_path, chat, chats):
    for name in ("b/1.txt", "a/1.txt", ".hidden/1.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(chat(1))
    (tmp_path / "a/scan.pdf").write_bytes(b"%PDF-1.7")
    (tmp_path / "loop").symlink_to(tmp_path)
    chats(1)
    for _ in range(2):  # the output lies in the folder, and is not taken for input
        status, rows, errors, _ = batch(tmp_path, "--overwrite")
        assert (status, [row["id"] for row in rows]) == (1, ["a/1", "b/1", "c0"])
        assert [error["read_from"] for error in errors] == ["a/scan.pdf", "loop"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_as_a_spreadsheet_saves_it(encoding, tmp_path):
    filler = 'c;"Ana: Hello\r\nRaj: Hi";Lyon\r\n' * 10_000  # the first letter outside ASCII comes late
    last = '\r\nz;"Zoé: Le colis est arrivé très abîmé, à côté de la fenêtre.\r\nRaj: Désolé";Orléans\r\n'
    (path := tmp_path / "calls.csv").write_bytes(
        f"March\r\n\r\nCall ID;Transcript;City\r\n{filler}{last}".encode(encoding)
    )
    *_, entry = entries(path, (), None, Options())
    assert (entry.place, entry.columns) == ("calls.csv, line 20005", {"Call ID": "z", "City": "Orléans"})
    assert entry.read()[0].speakers == ["Zoé", "Raj"]


def test_a_broken_quotation_costs_only_its_own_row(batch, tmp_path):
    (path := tmp_path / "calls.csv").write_text(
        'id,dialogue\na,"Ana: Hi\nRaj: Hi"\nb,"Ana: It is 5" wide\nRaj: Yes, it is\nAna: Well, good"\n'
        'c,"Ana: Never closed\nd,"Ana: Bye\nRaj: Bye"\ne\nf,Ana: Well, bye\n'
    )
    _, rows, errors, _ = batch(path)
    assert [row["id"] for row in rows] == ["a", "d", "f"]
    assert [error["read_from"] for error in errors] == ["calls.csv, lines 4 to 7", "calls.csv, line 10"]


def test_a_line_above_the_limit_is_refused(batch, chats, monkeypatch):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 50)
    assert "characters in one line" in batch(chats(2))[3]


def test_turns_are_gathered_and_dated_by_the_whole_file(batch, tmp_path):
    (path := tmp_path / "log.csv").write_text(
        "ticket id,time,author,comment,public,queue,mood\n"
        "7,03/04/2025 10:00,Ana,My parcel is lost.,true,Post,sad\n"
        "8,13/04/2025 10:00,Mei,Please close my account.,true,Bank,\n"
        "7,04/04/2025 10:00,Raj,She always lies.,false,Fraud,\n"
        "7,05/04/2025 10:00,Raj,I will refund you today.,true,Post,glad\n"
    )
    assert understood(path) == [(dialogue.id, dialogue.turns) for dialogue in read(path)]
    first, second = batch(path)[1]
    assert (first["turns"], first["queue"], "mood" in first) == ({"total": 3, "private": 1}, "Post", False)
    assert (second["id"], second["read_from"]) == ("8", "log.csv, line 3")


_CELL = st.text("ab ,;\"'é\n=", min_size=1, max_size=12).map("x{}".format)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from("pqr"), st.sampled_from(["Ana", "Raj"]), _CELL), min_size=2, max_size=12))
def test_the_three_tables_give_the_same_conversations_as_the_readers(tmp_path, turns):
    rows = [dict(zip(("call_id", "speaker", "text"), turn, strict=True)) for turn in turns]
    csv.writer(table := io.StringIO()).writerows([rows[0], *turns])
    (tmp_path / "t.csv").write_bytes(table.getvalue().encode())
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "t.parquet")
    expected = [(dialogue.id, dialogue.turns) for dialogue in read(tmp_path / "t.csv")]
    assert [understood(tmp_path / f"t.{suffix}") for suffix in ("csv", "jsonl", "parquet")] == [expected] * 3


def test_columns_of_one_name_are_all_carried(batch, tmp_path):
    (path := tmp_path / "calls.csv").write_text("id,dialogue,note,note,note_2\nc1,Ana: I will send it.,a,b,c\n")
    (row,) = batch(path)[1]
    assert (row["note"], row["note_3"], row["note_2"]) == ("a", "b", "c")
