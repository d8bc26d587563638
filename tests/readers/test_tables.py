import io
from datetime import date, datetime, time

import openpyxl
import pytest

from gistline.errors import InputError
from gistline.readers import read

EXPECTED = [("Ana", "Hi, all", 0), ("Raj", "Hello", 65)]


@pytest.mark.parametrize(
    "table",
    [
        'start,speaker,text\n0,Ana,"Hi, all"\n65,Raj,Hello',
        "start,speaker,text\n0,Ana,Hi, all\n65,Raj,Hello",
        "sep=;\nStart (ms);Speaker Name ;MESSAGE;\n0;Ana;Hi, all;\n;;;\n65000;Raj;Hello;\n",
        "Calls in March\nExported: today\n\nZeit;Sprecher;Nachricht\n0,0;Ana;Hi, all\n65,0;Raj;Hello",
        'id, text, time, who\n1, "Hi, all", 0:00, Ana\n2, Hello, 1:05, Raj',
        "| Time | Speaker | Text |\n|---|---|---|\n| 14:00:00 | Ana | Hi, all |\n| 14:01:05 | Raj | Hello |",
        "date\ttime\tsender\tbody\n13/03/2025\t23:59:00\tAna\tHi, all\n14/03/2025\t00:00:05\tRaj\tHello",
        "sent\tfrom\tbody\n2025-03-13T10:01:05Z\tRaj\tHello\n2025-03-13T10:00:00Z\tAna\tHi, all",
    ],
)
def test_delimited_layouts(table, turns):
    assert turns(table) == EXPECTED


@pytest.mark.parametrize(
    "spelling",
    ["2025-03-13 14:05", "2025-03-13T14:05:00.000Z", "13/03/2025 14:05", "3/13/2025 2:05 PM",
     "13.03.2025 14:05:00", "13 Mar 2025 14:05", "13-Mar-25 14:05", "March 13, 2025 at 2:05 PM",
     "Thu, 13 Mar 2025 14:05:00 +0000", "2025-03-13 14:05:00 UTC", "45729.5868055556", "1741874700",
     "1741874700000"],
)  # fmt: skip
def test_date_spellings(spelling, saved):
    (dialogue,) = read(saved(f"timestamp;speaker;text\n{spelling};Ana;Hi"))
    assert dialogue.turns[0].sent.replace(tzinfo=None) == datetime(2025, 3, 13, 14, 5)


def test_a_transcript_in_a_cell_may_be_long(saved):
    long = "Ana: Hi\nRaj: Hello\n" * 10_000
    first, second = read(saved(f'Call ID,Agent,Transcript\nc1,Ana,"{long}"\nc2,Ana,Ana: Bye\n'))
    assert (first.id, len(first.turns), second.id, second.speakers) == ("c1", 20_000, "c2", ["Ana"])


def test_notes_roles_and_merged_cells(saved):
    table = "Ticket #,Author,Role,Comment,Public\n7,Bea,agent,Hi,TRUE\n,BEA,agent,Odd,FALSE\n8,Bea,agent,Bye,\n"
    first, second = read(saved(table))
    assert [(turn.speaker, turn.private) for turn in first.turns] == [("Bea", False), ("Bea", True)]
    assert (first.roles, second.id, second.turns[0].private) == ({"Bea": "agent"}, "8", False)


def test_columns_that_might_name_the_speaker_are_pointed_out(turns, caplog):
    assert turns("puhuja,text\nAna,Hi", "talk.csv") == [(None, "Hi", None)]
    assert "puhuja" in caplog.text


def test_quotation_marks_in_unquoted_tsv(turns):
    assert turns('speaker\ttext\nAna\t"Soon" he said\nRaj\t"') == [
        ("Ana", '"Soon" he said', None),
        ("Raj", '"', None),
    ]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('speaker,text\nAna,"Hi\nRaj,Hello', "quotation mark"),
        ("text,speaker\nHi, all,Ana", "row 2"),
        ("time,speaker,text\nsoon,Ana,Hi", "'soon' is not a time"),
        ("time,speaker,text\n01/02/2025 10:00,Ana,Hi\n01/03/2025 10:00,Raj,Hi", "--date-order"),
        ("frame,x,y\n1,2,3\n2,3,4", "frame, x, y"),
        ("speaker,text\n", "no rows"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(table, cause, turns):
    with pytest.raises(InputError, match=cause):
        turns(table)


def test_a_workbook_with_notes_a_title_and_typed_cells(turns):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Comment"])
    workbook.active.append(["Exported on Monday"])
    sheet = workbook.create_sheet("Chat")
    day = date(2025, 3, 4)
    for row in (["March"], [], ["Date", "Time", "Name", "Message"], [day, time(9), "Ana", "Hi, all"],
                [day, time(9, 1, 5), "Raj", "Hello"]):  # fmt: skip
        sheet.append([None, *row])
    workbook.save(content := io.BytesIO())
    assert turns(content.getvalue()) == EXPECTED


def test_parquet(turns):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    rows = [{"speaker": speaker, "text": text, "start": start} for speaker, text, start in EXPECTED]
    for table in (
        rows,
        [{"id": 1, "turns": rows}],
        [{"id": 1, "dialogue": "[0:00] Ana: Hi, all\n[1:05] Raj: Hello"}],
    ):
        parquet.write_table(pyarrow.Table.from_pylist(table), content := io.BytesIO())
        assert turns(content.getvalue()) == EXPECTED
