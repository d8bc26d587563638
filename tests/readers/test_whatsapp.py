from datetime import datetime

import pytest

from gistline.errors import InputError
from gistline.readers import read


@pytest.mark.parametrize(
    "header",
    ["3/4/25, 1:05 PM - ", "04/03/2025, 13:05 - ", "04/03/25, 1:05\u202fpm - ", "4/3/25, 1:05 p.\xa0m. - ",
     "04.03.25, 13:05 - ", "04.03.25, 1:05 nachm. - ", "04/03/2025 13:05 - ", "04-03-2025 13:05 - ",
     "04/03/25 13.05 - ", "4.3.2025 klo 13.05 - ", "2025-03-04 13:05 - ", "2025-03-04, 1:05 p.m. - ",
     "2025/3/4 下午1:05 - ", "2025. 3. 4. 오후 1:05 - ", "2025-03-04 13 h 05 - ",
     "4.03.25 г., 13:05 ч. - ", "٤\u200f/٣\u200f/٢٠٢٥، ١:٠٥ م - ", "04/03/2568 13:05 - ",
     "Mar 4, 2025, 1:05 PM - ", "04/03/2025 à 13:05 - ", "[3/4/25, 1:05:00\u202fPM] ",
     "[04.03.25, 13:05:00] ", "[04/03/2025 13:05:00] ", "[2025/03/04 13:05:00] ", "[13:05, 04/03/2025] ",
     "04/03/2025, 13:05:00: "],
)  # fmt: skip
def test_locales(header, saved):
    (dialogue,) = read(saved(f"{header}Ana added Raj\n{header}Ana: Hi: there\n{header}Raj: Hello\n"))
    when = datetime(2025, 3, 4, 13, 5)
    assert [(t.speaker, t.text, t.sent) for t in dialogue.turns] == [
        ("Ana", "Hi: there", when),
        ("Raj", "Hello", when),
    ]


def chat(*days):
    return "".join(f"{day}, 13:05 - Ana: Hi\n" for day in days)


def test_the_whole_file_settles_the_order_of_day_and_month(turns):
    assert turns(chat("3/4/25", "3/5/25", "3/13/25"))[1][2] == 86_400
    assert turns(chat("3/4/25", "4/4/25", "1/5/25"))[1][2] == 86_400  # only this order runs forwards


def test_dates_that_stay_ambiguous_need_the_option(turns):
    with pytest.raises(InputError, match="--date-order"):
        turns(chat("3/4/25", "3/5/25"))
    assert turns(chat("3/4/25", "3/5/25"), date_order="dmy")[1][2] == 30 * 86_400


def test_a_single_ambiguous_day_keeps_its_times_and_says_so(saved, caplog):
    (dialogue,) = read(saved("3/4/25, 13:05 - Ana: Hi\n3/4/25, 13:06 - Raj: Hello\n"))
    assert [(turn.start, turn.sent) for turn in dialogue.turns] == [(0, None), (60, None)]
    assert "--date-order" in caplog.text


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("<Multimedia omitido>", None),
        ("<Médias omis>", None),
        ("<Без медиафайлов>", None),
        ("<省略影音内容>", None),
        ("Se eliminó este mensaje.", None),
        ("IMG-20250304-WA0001.jpg (file attached)\nThe side door", "The side door"),
        ("\u200ePlan.pdf (Datei angehängt)", None),
        ("Bis dann <Diese Nachricht wurde bearbeitet.>", "Bis dann"),
        ("one\ntwo <This message was edited>", "one\ntwo"),
        ("<3", "<3"),
        ("type <your name here>", "type <your name here>"),
        ("I sent report.pdf (the new one)", "I sent report.pdf (the new one)"),
    ],
)
def test_android_placeholders(body, kept, turns):
    found = turns(f"13.03.25, 10:00 - Ana: Hi\n13.03.25, 10:01 - Raj: {body}\n")
    assert found[1:] == ([("Raj", kept, 60)] if kept else [])


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("\u200eBild weggelassen", None),
        ("The side door \u200eimage omitted", "The side door"),
        ("The side door \u200e<attached: 0001-PHOTO.jpg>", "The side door"),
        ("The side\ndoor \u200eimage omitted", "The side\ndoor"),
        ("Plan.pdf • \u200e3 pages \u200edocument omitted", None),
        ("\u200e@\u2068Ana\u2069 look", "@Ana look"),
    ],
)
def test_ios_placeholders(body, kept, turns):
    found = turns(f"[13.03.25, 10:00:00] Ana: Hi\n\u200e[13.03.25, 10:01:00] Raj: {body}\n")
    assert found[1:] == ([("Raj", kept, 60)] if kept else [])


def test_files_shared_in_the_chat_are_not_read_as_conversations(turns, zipped):
    members = {
        "notes.txt": "Raj: Not this",
        "WhatsApp-Chat mit Ana.txt": chat("13/3/25"),
        "a.jpg": b"\xff\xd8",
    }
    assert turns(zipped(members)) == [("Ana", "Hi", 0)]
