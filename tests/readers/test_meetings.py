import pytest

from gistline.errors import InputError
from gistline.readers import read


def word_file(body):
    return {"word/document.xml": f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'}


def paragraphs(*lines):
    return "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)


def test_webvtt_blocks_settings_and_tags(turns):
    text = (
        "WEBVTT - title\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 "
        "align:start\n<v.loud Ana>One <00:01.500><c.x>two</c></v> <v Raj>Three</v>\n\n"
        "NOTE for editors\nonly\n\nsecond cue\n00:03.000 --> 00:04.000\n<v Ana>Note: 12</v>\n"
    )
    assert turns(text) == [("Ana", "One two", 1), ("Raj", "Three", 1), ("Ana", "Note: 12", 3)]


@pytest.mark.parametrize("line_end", ["\n", "\n\n", " \n", "\r\r\n"])
@pytest.mark.parametrize("gap", [[], [""]])
def test_subtitles_survive_added_and_lost_blank_lines(line_end, gap, turns):
    lines = [
        "1",
        "00:00:01,000 --> 00:00:02,000",
        "Ana: How many?",
        *gap,
        "2",
        "00:00:03,000 --> 00:00:04,000",
    ]
    lines += ["12", *gap, "3", "00:00:05,000 --> 00:00:06,000", "- Ana: Sure?", "- Raj: Yes."]
    assert turns(line_end.join(lines)) == [
        ("Ana", "How many?", 1),
        (None, "12", 3),
        ("Ana", "Sure?", 5),
        ("Raj", "Yes.", 5),
    ]


def test_two_speakers_in_one_cue(turns):
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nAna: Hi\nRaj: Hello\n\n00:02.000 --> 00:03.000\nRaj: Well\n"
    assert turns(text) == [("Ana", "Hi", 1), ("Raj", "Hello", 1), ("Raj", "Well", 2)]


def test_a_broken_timing_is_named(turns):
    with pytest.raises(InputError, match="not a cue's timing"):
        turns("WEBVTT\n\n00:01.000 --> 00:02.000\nOne\n\n00:0x.000 --> 00:04.000\nTwo\n")


def test_older_teams_documents_put_the_name_in_the_cue(turns, zipped):
    body = paragraphs("0:0:0.0 --> 0:0:1.230", "Varga, Helen", "Ready?", "0:0:4.90 --> 0:0:5.320", "Omar Said", "Yes.")
    assert turns(zipped(word_file(body))) == [("Varga, Helen", "Ready?", 0), ("Omar Said", "Yes.", 4.09)]


def test_teams_notices_in_another_language(turns):
    text = (
        "Planung-20250312_100214-Besprechungsaufzeichnung\n12. März 2025, 09:02AM\n3 Min. 20 Sek.\n\n"
        "Greta Holm Transkription gestartet\n\nGreta Holm   0:04\nWann?\n\nYusuf   0:11\nMorgen 4:30\n\n"
        "Greta Holm Transkription beendet\n"
    )
    assert turns(text) == [("Greta Holm", "Wann?", 4), ("Yusuf", "Morgen 4:30", 11)]


def test_otter_with_keywords_and_a_turn_without_a_name(turns):
    text = (
        "Returns\nMon, Mar 3, 2025 10:00AM • 0:45\n\nSUMMARY KEYWORDS\nreturns, paper\n\nSPEAKERS\nDana\n\n"
        "Dana  00:02\nWhen?\n\n00:09\nSoon.\n\nDana  00:12\n4:30\n"
    )
    assert turns(text) == [("Dana", "When?", 2), (None, "Soon.", 9), ("Dana", "4:30", 12)]


def test_word_tables_and_tracked_changes(turns, zipped):
    changed = "<w:p><w:t>Ship </w:t><w:delText>Monday</w:delText><w:ins><w:t>Friday</w:t></w:ins></w:p>"
    rows = [(paragraphs("Speaker"), paragraphs("Text")), (paragraphs("Ana"), changed)]
    table = "".join(f"<w:tr><w:tc>{name}</w:tc><w:tc>{text}</w:tc></w:tr>" for name, text in rows)
    assert turns(zipped(word_file(f"<w:tbl>{table}</w:tbl>"))) == [("Ana", "Ship Friday", None)]


@pytest.mark.parametrize(
    ("public", "direct"),
    [
        ("09:58:40\t From  Ana To : ", "09:59:00\t From  Raj  to  Ana(Privately) : "),
        ("09:58:40 From  Ana To  to  Everyone:\n\t", "09:59:00 From  Raj  to  Ana(Direct Message):\n\t"),
        ("2025-03-04 09:58:40 From Ana To to Everyone:\n\t", "2025-03-04 09:59:00 From Raj to Ana:\n\t"),
        ("09:58:40 Von Ana To an Alle:\n\t", "09:59:00 Von Raj an Ana(Direktnachricht):\n\t"),
        ("09:58:40 De Ana To à Tout le monde :\n\t", "09:59:00 De Raj à Ana (message direct) :\n\t"),
        ("09:58:40 From Ana To to Everyone:\n\t", "09:59:00 From Raj to Hosts and panelists:\n\t"),
    ],
)
def test_zoom_direct_messages_are_private_in_every_layout(public, direct, saved):
    (dialogue,) = read(saved(f"{public}Hello\n{direct}Psst\n"))
    assert [(turn.speaker, turn.text, turn.start, turn.private) for turn in dialogue.turns] == [
        ("Ana To", "Hello", 0, False),
        ("Raj", "Psst", 20, True),
    ]


def test_a_zoom_chat_in_an_unknown_language_is_refused_rather_than_exposed(turns):
    with pytest.raises(InputError, match="direct messages"):
        turns("09:58:40 Kimden Ana Kime Herkes:\n\tMerhaba\n")


def test_the_chat_of_a_zoom_recording(turns):
    text = '00:08:04\tAna:\tSlides?\n00:08:09\tRaj:\tReacted to "Slides?" with 👍\n00:08:20\tRaj:\tSent\n'
    assert turns(text) == [("Ana", "Slides?", 484), ("Raj", "Sent", 500)]
