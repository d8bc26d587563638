import json
import os
import pty
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistline import Dialogue, Turn
from gistline.errors import InputError
from gistline.render import FORMATS, Report, render, terminal
from gistline.render.lines import lines
from gistline.render.saved import load_summaries
from gistline.render.timeline import Timeline
from gistline.summary import Evidence, Point

QUOTE = ("--engine", "quote")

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


def rendered(summary, format, evidence=False, dialogue=None):
    return b"".join(render([Report(summary, dialogue)], format, evidence))


def as_text(summary, format, **options):
    return rendered(summary, format, **options).decode()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.links, self.text = [], [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, text):
        self.text += text


def words_in(file):
    document = docx.Document(BytesIO(file))
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return [part.text for part in (*document.paragraphs, *cells)]


def test_text_shows_where_each_sentence_comes_from():
    assert as_text(loaded(), "text", evidence=True) == (
        "standup (meeting, 20 turns)\n\nAction\n"
        "  - Ana will tell the client by Tuesday. [owner Ana, due Tuesday; turn 17 at 5:12]\n"
        "      17 Ana: I'll tell them.\n"
    )


def test_an_edit_reaches_the_whole_text():
    assert json.loads(as_text(loaded({"text": "Edited."}), "json"))["text"] == "Edited."


def test_what_was_said_stays_text():
    summary = loaded({"text": "<script> [x](y)\n# big \x1b[2J"})
    assert "- \\<script\\> \\[x\\](y) \\# big \\[2J" in as_text(summary, "markdown")
    assert "\x1b" not in as_text(summary, "text")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"format": 2}, "Upgrade"),
        ({"point": {"text": None}}, "points.0.text"),
        ({"point": {"topic": 4}}, "topic 4"),
        ({"attention": [float("nan")]}, "attention.0"),
    ],
)
def test_a_bad_edit_is_named(edit, cause):
    with pytest.raises(InputError, match=cause):
        loaded(**edit)


def test_a_script_a_formula_and_markdown_stay_text_in_every_output(command, tmp_path, capsys):
    name, said = "<script>alert(1)</script>", "=cmd() I will send the **bold** [red]report[/red] :smile: on Friday."
    (talk := tmp_path / "talk.csv").write_text(f"speaker,text\n{name},{said}\nRaj,Thanks for the report.\n")
    files = {}
    for format, row in FORMATS.items():
        out = tmp_path / f"out{row.suffixes[0]}"
        assert command(talk, *QUOTE, "--evidence", "-o", out) == (0, "", "")
        files[format] = out.read_bytes()
    terminal.show([Report(*load_summaries(BytesIO(files["json"]), "out.json"))], evidence=True)
    page = Page(files["html"].decode())
    on_screen = " ".join(capsys.readouterr().out.split())
    word = " ".join(words_in(files["docx"]))
    for text in (files["text"].decode(), json.loads(files["json"])["text"], page.text, word, on_screen):
        assert name in text
        assert said in text
    assert page.tags.count("script") == 1
    assert rb"\<script\>alert(1)\</script\>" in files["markdown"]
    assert rb"\*\*bold\*\* \[red\]report" in files["markdown"]


@settings(max_examples=15)
@given(st.text(st.sampled_from("<>&\"'/=ab \n\0\x1b\ud83d\uffff😀"), min_size=1))
def test_no_text_changes_a_documents_structure(text):
    def report(text):
        point = Point("action", text, False, 0, text, text, (Evidence(0, (0, len(text)), text, 1.0, text),))
        summary = loaded()
        topics = (replace(summary.topics[0], title=text),)
        summary = replace(summary, id=text, language=text, points=(point,), topics=topics, notes=(text,))
        return summary, Dialogue((Turn(text, text),))

    (summary, dialogue), (plain, plain_dialogue) = report(text), report("plain")
    page, expected = as_text(summary, "html", dialogue=dialogue), as_text(plain, "html", dialogue=plain_dialogue)
    assert Page(page).tags == Page(expected).tags
    assert len(words_in(rendered(summary, "docx", evidence=True))) == 10


@given(st.text(min_size=1), st.lists(st.tuples(st.integers(-2, 12), st.integers(-2, 12)), max_size=4))
def test_each_point_marks_exactly_its_span(text, spans):
    points = tuple(Point("topic", "", evidence=(Evidence(0, span, None, None, ""),)) for span in spans)
    (line,) = lines(Report(replace(loaded(), points=points), Dialogue((Turn(None, text),))))
    assert "".join(piece.text for piece in line.pieces) == text
    for number, (start, end) in enumerate(spans):
        marked = "".join(piece.text for piece in line.pieces if number in piece.points)
        assert marked == text[max(start, 0) : max(end, 0)]


def test_the_report_holds_no_private_turn_and_no_card(command, tmp_path):
    turns = [
        {"speaker": "Ana", "text": "Please charge my card 4111 1111 1111 1111 today."},
        {"speaker": "Supervisor", "text": "She is a nuisance.", "private": True},
        {"speaker": "Raj", "text": "I will charge it today."},
    ]
    (talk := tmp_path / "talk.json").write_text(json.dumps(turns))
    for arguments in ((talk,), ("ask", talk, "Who will charge the card?")):
        html = command(*arguments, *QUOTE, "--format", "html")[1]
        assert "1 of 3 turns left out" in html
        assert not any(secret in html for secret in ("4111 1111", "nuisance", "Supervisor"))
    assert "Who will charge the card?" in html


def test_several_conversations_make_one_document(command, examples, tmp_path):
    files = (examples / "chat.txt", examples / "meeting.vtt")
    page = Page(command(*files, *QUOTE, "--format", "html")[1])
    assert (page.tags.count("html"), page.tags.count("article")) == (1, 2)
    assert len(set(page.ids)) == len(page.ids)
    assert set(page.links) <= {"data:,", *(f"#{id}" for id in page.ids)}
    command(*files, *QUOTE, "-o", out := tmp_path / "out.docx")
    assert [part.text for part in docx.Document(out).paragraphs if part.style.name == "Title"] == ["chat", "meeting"]


@pytest.mark.parametrize("name", ["out.html", "out.docx"])
def test_no_document_is_made_of_nothing(command, tmp_path, name):
    assert command(tmp_path / "missing.txt", *QUOTE, "-o", tmp_path / name)[0] == 1
    assert not list(tmp_path.iterdir())


def test_a_saved_summary_shows_its_evidence_owner_and_due_date():
    text = " ".join(Page(as_text(loaded(), "html")).text.split())
    assert "Owner Ana Due Tuesday turn 17" in text
    assert "Ana 5:12 17 … I'll tell them." in text
    assert words_in(rendered(loaded(), "docx"))[-3:] == [f"{SAVED['text']} (turn 17 at 5:12)", "Ana", "Tuesday"]


def test_the_timeline_follows_the_clock_and_shows_attention():
    turns = (Turn("Ana", "word " * 20, 100), Turn(None, "", 110, private=True), Turn("Raj", "word " * 60, 179))
    report = Report(replace(loaded(), attention=(0.5, None, None)), Dialogue(turns))
    timeline = Timeline(report, lines(report))
    assert timeline.ends == ("1:40", "3:20")
    assert [timeline.place(turn) for turn in range(4)] == [0, 79, 79, 100]
    assert [(lane.name, lane.share) for lane in timeline.lanes] == [("Raj", 0.75), ("Ana", 0.25)]
    assert timeline.attention == "M0.00 1v-0.50h7.00V1z"
    assert "Attention" in as_text(report.summary, "html", dialogue=report.dialogue)
    assert "Attention" not in as_text(loaded(), "html")


def test_a_terminal_gets_colour_and_wrapping_but_no_word_document(tmp_path):
    (saved := tmp_path / "saved.json").write_text(json.dumps(SAVED))
    screen, device = pty.openpty()
    environment = {"TERM": "xterm", "COLUMNS": "30", "PYTHONUTF8": "1"}
    arguments = [Path(sys.executable).with_name("gistline"), "render", saved]
    subprocess.run(arguments, stdout=device, env=environment, check=True)
    shown = os.read(screen, 10_000).decode()
    assert "\x1b[1mstandup" in shown
    assert "\n    by Tuesday." in shown.replace("\x1b[36m", "").replace("\x1b[0m", "")
    assert subprocess.run([*arguments, "--format", "docx"], stdout=device, env=environment).returncode == 2
    os.close(device)
    os.close(screen)


def test_the_output_may_not_replace_a_side_input(command, examples, tmp_path):
    (side := tmp_path / "side.csv").write_text("Keep this.")
    for option in ("--focus", "--seating", "--rttm", "--template"):
        status, _, err = command(examples / "chat.txt", *QUOTE, option, side, "-o", side)
        assert (status, "also an input" in err) == (2, True)
