import csv
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet
import pytest

from gistline.batch.columns import outcome

CARD = "4111111111111111"


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_formulas_stay_text_in_csv(batch, chats):
    dialogue = [{"speaker": "=cmd()", "text": "I will send the contract tomorrow."}]
    row = {"id": "=cmd()", "turns": dialogue, "=A1": "@SUM(1)", "sum": "-1+cmd()", "gap": " \t=1", "debt": -5.5}
    (found,) = csv_rows(batch(chats([row]), output="out.csv")[1])
    assert [found[name] for name in ("id", "'=A1", "sum", "gap", "debt")] == [
        "'=cmd()", "'@SUM(1)", "'-1+cmd()", "' \t=1", "-5.5"
    ]  # fmt: skip
    assert found["text"].startswith("'=cmd()")
    assert not any(cell.startswith("=") for cell in (*found, *found.values()))


def test_the_inputs_columns_never_take_our_names(batch, chats, chat):
    clashing = {"text": "theirs", "name": "Bo", "Outcome": "won", "action": "a", "input_action": "b", "points": 3}
    (row,) = batch(chats([{"id": 1, "dialogue": chat(1), **clashing}]))[1]
    assert "invoice 1" in row["text"]
    names = ("input_text", "name", "input_Outcome", "input_action", "input_input_action", "input_points")
    assert [row[name] for name in names] == list(clashing.values())
    assert "dialogue" not in row


def test_a_column_for_each_key_point(batch, chats, tmp_path):
    (template := tmp_path / "own.toml").write_text(
        '[[points]]\nkey = "text"\ncues = ["invoice"]\n[[points]]\nkey = "x"'
    )
    (row,) = csv_rows(batch(chats(1), "--template", template, output="out.csv")[1])
    assert ",".join(row) == "batch_format,id,kind,language,text,outcome,point_text,x,notes,read_from"
    assert "invoice 0" in row["point_text"]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("solution user_disapproval solution user_approval end", "accepted"),
        ("solution user_disapproval end", "rejected"),
        ("solution user_disapproval solution", None),
        ("need_call_back escalation user_approval", "escalated"),
        ("need_call_back user_approval", "call_back"),
        ("overview action", None),
    ],
)
def test_outcome(keys, expected):
    assert outcome(keys.split()) == expected


def test_carried_columns_get_the_conversations_privacy(batch, chats, tmp_path):
    secret = "This customer is a known fraud."
    turns = [{"speaker": "Ana", "text": "Where is my refund?"}, {"speaker": "Raj", "text": secret, "private": True}]
    columns = {
        "subject": f"Card {CARD} failed", "pan": int(CARD), "meta": {"cards": [CARD]}, "Internal notes": secret,
        "last_message": f"<p>{secret}</p>", "email": "ana@example.com", "phone": 4155550123,
    }  # fmt: skip
    source = chats([{"id": 1, "turns": turns, "order_id": "5555555555554444", **columns}])
    _, (row,), _, messages = batch(source)
    assert CARD not in str(row)
    assert "fraud" not in str(row)
    assert (row["order_id"], row["email"], row["phone"]) == ("5555555555554444", "ana@example.com", 4155550123)
    assert "Internal notes, last_message, meta, pan, subject." in messages
    (row,) = batch(source, "--include-private", "--redact", "--overwrite")[1]
    assert (row["Internal notes"], row["email"], row["phone"], row["pan"]) == (secret, "X" * 15, None, None)


def test_parquet_keeps_its_types(batch, chat, tmp_path):
    carried = {
        "small": pa.array([1, None], pa.int8()),
        "price": pa.array([Decimal("1.50"), None], pa.decimal128(9, 2)),
        "ratio": pa.array([0.5, None], pa.float32()),
        "at": pa.array([datetime(2025, 3, 4, tzinfo=UTC), None], pa.timestamp("us", "Europe/Paris")),
        "exact": pa.array([1_741_046_400_123_456_789, None], pa.timestamp("ns", "UTC")),
        "day": [date(2025, 3, 4), None],
        "clock": [time(9, 30), None],
        "took": [timedelta(seconds=90), None],
        "queue": pa.array(["a", "b"]).dictionary_encode(),
        "tags": [["x", "y"], []],
        "meta": [{"n": 1}, None],
        "labels": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int64())),
        "blob": [b"\xff\x00", None],
        "unset": pa.array([None, None], pa.float64()),
    }
    pa.parquet.write_table(pa.table({"dialogue": [chat(1), chat(2)], **carried}), source := tmp_path / "in.parquet")
    written = pa.parquet.read_table(batch(source, output="out.parquet")[1])
    assert written.select(list(carried)).equals(pa.parquet.read_table(source, columns=list(carried)))
    row = batch(source)[1][0]
    assert [row[name] for name in ("price", "day", "blob", "tags")] == ["1.50", "2025-03-04", "/wA=", ["x", "y"]]


def test_json_values_get_a_type_that_holds_them_all(batch, chats, chat):
    columns = {"a": [1, 2], "b": [1, 2.5], "c": [1, "x"], "d": [True, None], "e": [2**60, 0.5], "f": [{}, "\ud83d"]}
    source = chats([{"dialogue": chat(n), **{name: cells[n] for name, cells in columns.items()}} for n in range(2)])
    written = pa.parquet.read_table(batch(source, output="out.parquet")[1], columns=list(columns)).to_pydict()
    assert written == columns | {"c": ["1", "x"], "e": [str(2**60), "0.5"], "f": ["{}", "?"]}
