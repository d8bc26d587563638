import json
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gistline
from gistline.dialogue import Dialogue, Look, Turn
from gistline.errors import InputError
from gistline.evaluation.ablation import with_shuffled_focus
from gistline.focus import read_focus, with_focus
from gistline.focus.track import Focus, Glance, tracks
from gistline.focus.weight import watched
from gistline.transcript import Transcript

GLANCES = "start,end,who,target\n0,30,Raj,Ana\n0,1.62,Mei,Ana\n1.62,15,Mei,table\n0,30,Ana,Raj\n"
# Ana's nine words take 3.24 s, for half of which Mei watches her.
ATTENTION = [0.75, 0.5, 0]


@pytest.fixture
def attention(command):
    def attention(*arguments):
        status, out, errors = command(*arguments, "--engine", "quote", "--format", "json")
        assert (status, errors) == (0, "")
        return json.loads(out)["attention"]

    return attention


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (GLANCES, "utf-8"),
        (GLANCES.upper(), "utf-16"),
        ("Who looked where\n\n" + GLANCES.replace(",", ";").replace(".", ",").replace("\n", "\n;;;\n"), "utf-8-sig"),
        (GLANCES.replace("30", "0:30").replace(",", ", ").replace("Ana", "ana_silva"), "utf-8"),
        ("".join(f'"late, maybe",{line}\n' for line in GLANCES.splitlines()), "utf-8"),
        (GLANCES.replace(",", " | ").replace("\n", "\n--- | --- | --- | ---\n", 1), "utf-8"),
    ],
)
def test_the_summary_gives_each_turns_attention(attention, transcript, write, text, encoding):
    assert attention(transcript, "--focus", write("focus.csv", text, encoding)) == ATTENTION


def test_there_is_no_attention_without_focus(attention, transcript):
    assert attention(transcript) == []


def test_a_plain_summary_imports_no_focus_reader(transcript):
    script = (
        "import sys, gistline; gistline.summarize(sys.argv[1], engine='quote');"
        "print([name for name in sys.modules if name.startswith('gistline.focus.')])"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, transcript], text=True) == "['gistline.focus.weight']\n"
    )


@pytest.mark.parametrize(
    ("name", "label"),
    [("will", "Will Shaw"), ("maja_lindqvist", "Lindqvist, Maja (Ops)"), ("Jose\u0301", "Jos\u00e9 Silva")],
)
def test_a_name_is_matched_as_file_names_spell_it(name, label):
    dialogue = Dialogue((Turn(label, "Hello", 0), Turn("Raj", "Hello", 5)))
    assert with_focus(dialogue, Focus(tracks([Glance(0, 6, name, "Raj")]))).attention == (None, 1)


def test_renamed_speakers_keep_their_attention_and_filtered_turns_lose_it(attention, transcript, write):
    focus = write("focus.csv", GLANCES.replace("Raj", "Rajesh").replace("Mei", "seat3"))
    renames = ["--speaker", "Raj=Rajesh", "--speaker", "seat3=Mei"]
    assert attention(transcript, "--focus", focus, *renames, "--until", "0:15") == [0.75, 0.5, None]


def test_a_silent_listener_counts_once_named(attention, transcript, write):
    focus = write("focus.csv", "start,end,who,target\n0,30,Tom,Raj\n")
    assert attention(transcript, "--focus", focus, "--listener", "Tom") == [0, 1, 0]


def test_read_shows_the_focus(command, transcript, write):
    _, out, _ = command("read", transcript, "--focus", write("focus.csv", GLANCES))
    last = json.loads(out)["conversations"][0]["turns"][-1]
    assert last["focus"] == {"Raj": {"Ana Silva": 1}, "Mei": {"unknown": 1}, "Ana Silva": {"Raj": 1}}


def test_amis_annotations_are_matched_by_role(attention, write, tmp_path):
    transcript = write("IS1008a.txt", "[00:00:00] Project Manager: Welcome.\n[00:00:10] Marketing Expert: Thanks.\n")
    layers = {
        "IS1008a.A": '<foa starttime="0" endtime="9" type="person" role="ME" nxt_agent="B"/>'
        '<foa starttime="9" endtime="12" type="place" place="slide-screen"/>',
        "IS1008a.B": '<foa starttime="0" endtime="12" type="person" role="PM" nxt_agent="A"/>',
        "IS1008b.B": '<foa starttime="0" endtime="12" type="unspecified"/>',
    }
    files = [write(f"focus/{name}.foa.xml", f"<root>{layer}</root>") for name, layer in layers.items()]
    with ZipFile(tmp_path / "ami.zip", "w") as archive:
        for file in files:
            archive.write(file, f"focus/{file.name}")
    for paths in (files[:2], [tmp_path / "focus"], [tmp_path / "ami.zip"]):
        assert attention(transcript, "--focus", *paths) == [1, 0]
    with pytest.raises(InputError, match="IS1008a, IS1008b, and not of 'other'"):
        read_focus(tmp_path / "ami.zip", meeting="other")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("0,30,Tom,Raj", "names 'Tom', but the speakers are 'Ana Silva', 'Raj', 'Mei'"),
        ("0,30,Raj,laptop", "names 'laptop'"),
        ("0,30,Ana,Raj\n0,30,Silva,Raj", "'Ana Silva' looking under two names"),
        ("0,30,Ana,Raj\n600,660,Raj,Mei", "'Raj' runs from 0:10:00 to 0:11:00, but the turns from 0:00:00 to 0:00:23"),
        ("0,30000,Raj,Mei", "runs from 0:00:00 to 8:20:00"),
        ("0,30,Raj,Mei\n9,3,Raj,Ana", "line 3 ends at 3, before its start at 9"),
        ("0,soon,Raj,Mei", "line 2: 'soon' is not a time"),
        ("0,5,30,Raj,Mei", "line 2 has 5 cells"),
        ("", "no glances"),
    ],
)
def test_a_mismatch_is_named(command, transcript, write, rows, message):
    focus = write("focus.csv", f"start,end,who,target\n{rows}\n")
    status, out, errors = command(transcript, "--engine", "quote", "--focus", focus)
    assert (status, out, errors.count("\n")) == (1, "", 1)
    assert message in errors


def test_focus_needs_one_timed_conversation(command, transcript, write):
    focus = ["--focus", write("focus.csv", GLANCES)]
    assert "has no times" in command("read", write("chat.txt", "Ana: Hi\nRaj: Hi\nMei: Hi"), *focus)[2]
    assert "one meeting, not 2" in command("read", transcript, transcript, *focus)[2]
    assert "not focus data" in command("read", transcript, "--focus", transcript)[2]


PEOPLE = ["Ana", "Raj", "Mei"]
TIMES = st.integers(0, 300).map(lambda tenths: tenths / 10)


@given(st.lists(st.tuples(TIMES, TIMES, st.sampled_from([*PEOPLE, "table"])), min_size=1), TIMES, TIMES)
def test_a_track_adds_up_the_overlaps(rows, start, length):
    glances = [Glance(since, since + lasts, "Ana", target) for since, lasts, target in rows]
    track = tracks(glances)["Ana"]
    expected = [
        sum(max(0, min(one.end, start + length) - max(one.start, start)) for one in glances if one.target == target)
        for target in track.targets
    ]
    assert track.seconds(np.array([start]), np.array([start + length]))[0] == pytest.approx(expected, abs=1e-6)


def test_overlapping_glances_share_a_turn():
    dialogue = Dialogue((Turn("Ana", "Hello", 0), Turn("Raj", "Hello", 5)))
    focus = Focus(tracks([Glance(0, 6, "Raj", "Ana"), Glance(0, 6, "Raj", "table")]))
    assert with_focus(dialogue, focus).attention == (0.5, None)


def meeting(shares):
    def focus(share):
        return () if share is None else (Look("Raj", "Ana", share), Look("Raj", "table", 1 - share))

    return Dialogue(tuple(Turn("Ana", f"Item {n} costs too much.", focus=focus(s)) for n, s in enumerate(shares)))


@given(st.lists(st.none() | st.floats(0, 1), max_size=6), st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_more_gaze_never_lowers_a_turns_weight(others, first, second, chance):
    chances = np.full(len(others) + 1, chance)
    less, more = (watched(chances, Transcript(meeting([share, *others])))[0] for share in sorted([first, second]))
    assert 0 <= less <= more + 1e-9 <= 1 + 2e-9


def test_the_planner_weighs_a_watched_turn_more():
    summarizer = gistline.Summarizer(engine="quote")
    gain = summarizer.plan(meeting([0.9, None, 0.1])).weights - summarizer.plan(meeting([None] * 3)).weights
    assert gain[0] > 0 > gain[2]
    assert gain[1] == pytest.approx(0, abs=1e-6)


def test_shuffling_moves_focus_and_nothing_else():
    dialogue = meeting([n / 10 for n in range(10)])
    shuffled = with_shuffled_focus(dialogue)
    assert shuffled.attention != dialogue.attention == tuple(sorted(shuffled.attention))
    assert [replace(turn, focus=()) for turn in shuffled.turns] == list(meeting([None] * 10).turns)
