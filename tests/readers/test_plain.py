import pytest

from gistline.readers import read_text


def said(text):
    return [(turn.speaker, turn.text) for turn in read_text(text, "talk").turns]


@pytest.mark.parametrize(
    "name",
    ["Łukasz", "王伟", "#Person1#", "Dr. O'Neil", "Lindqvist, Maja (Ops)", "john smith", "Speaker 1", "0",
     "Jay 🎸", "Ana van der Berg", "Customer service", "+1 (202) 555-0143",
     "Kirsty Williams AM (Minister for Education)"],
)  # fmt: skip
def test_a_name_comes_through_exactly(name):
    assert said(f"Raj: Ready?\n{name}: Yes: at 10:30.") == [("Raj", "Ready?"), (name, "Yes: at 10:30.")]


@pytest.mark.parametrize(
    "layout",
    ["{}：{}", "{}:\t{}", "{}:{}", "{} : {}", "[{}] {}", "[{}]: {}", "<{}> {}", "{}:\n{}", "**{}:** {}",
     "**{}**: {}", "- **{}:** {}", "  {}: {}\n", "- {}: {}", "1. {}: {}", "{}\t{}", "{} - {}"],
)  # fmt: skip
def test_ways_to_write_a_label(layout):
    pairs = [("doctor", "Any pain?"), ("Ana", "None."), ("doctor", "Good.")]
    assert said("\n".join(layout.format(*pair) for pair in pairs)) == pairs


@pytest.mark.parametrize(
    "line",
    ["and so on", "Note: bring a coat", "Here is the thing: no", "https://example.com/a",
     "see you at 10:30", "10:30", "great :) thanks", "- milk: two", "Step 2: stir", "10:30 works for me",
     "To bring: towels", "Tomorrow 4:30"],
)  # fmt: skip
def test_a_line_that_names_nobody_continues_the_turn(line):
    assert said(f"Ana: Hello\n{line}\nRaj: Hi") == [("Ana", f"Hello\n{line}"), ("Raj", "Hi")]


def test_text_without_speakers_is_kept_by_line_or_by_paragraph():
    assert said("so we met\nRemember: it rained\nand left") == [
        (None, "so we met"),
        (None, "Remember: it rained"),
        (None, "and left"),
    ]
    assert said("We met\nat noon.\n\nIt rained.") == [(None, "We met\nat noon."), (None, "It rained.")]


def test_names_alone_above_their_paragraphs():
    assert said("Ana\nReady?\n\nRaj\nYes\n\nAna\nGood.") == [
        ("Ana", "Ready?"),
        ("Raj", "Yes"),
        ("Ana", "Good."),
    ]


def test_one_turn_of_any_length():
    speech = " ".join(["word"] * 5000)
    assert said(f"Ana: {speech}") == [("Ana", speech)]
    assert said(speech) == [(None, speech)]
    assert said(" \n") == []


def test_a_title_is_left_out_but_speech_above_the_first_name_is_not():
    text = "Weekly sync 9:30\nDate: 4 March\nHost: Ana\nAttendees: Ana, Raj\n\nIs this on?\nAna: Yes\nRaj: Good"
    assert said(text) == [(None, "Is this on?"), ("Ana", "Yes"), ("Raj", "Good")]


def test_a_generated_summary_above_the_transcript_is_left_out():
    text = "# Sync\n## Summary\nThey agreed.\nBudget: cut.\n## Transcript\n**Ana:** Cut it?\n**Raj:** Yes."
    assert said(text) == [("Ana", "Cut it?"), ("Raj", "Yes.")]


@pytest.mark.parametrize(
    "layout",
    ["[{t}] {n}: {s}", "{t} {n}: {s}", "({t}) {n}: {s}", "{t} - {n}: {s}", "{n} ({t}): {s}",
     "{n} [{t}]: {s}", "{n}: [{t}] {s}", "[{t}] <{n}> {s}", "[{t} --> 59:00.000] {n}: {s}",
     "**[{t}] {n}:** {s}", "{n}  {t}\n{s}\n", "{n} {t}\n{s}", "{n} ({t}):\n{s}\n", "{t} {n}\n{s}\n",
     "**{n}** {t}\n{s}\n", "{t} - {n}\n  {s}\n", "{t}\t{n}:\t{s}", "{t}\n{n}: {s}\n"],
)  # fmt: skip
@pytest.mark.parametrize(
    ("stamps", "starts"),
    [(("00:00:03", "00:01:04", "01:00:00"), (3, 64, 3600)), (("0:03", "1:04", "12:00"), (3, 64, 720))],
)
def test_ways_to_write_a_time(layout, stamps, starts, turns):
    rows = [("Ana Ruiz", "Shall we start?"), ("Raj", "Yes, at 10:30."), ("Ana Ruiz", "Good.")]
    text = "\n".join(layout.format(t=t, n=n, s=s) for t, (n, s) in zip(stamps, rows, strict=True))
    assert turns(text) == [(*row, start) for row, start in zip(rows, starts, strict=True)]


@pytest.mark.parametrize(
    "stamps",
    [
        ("23:59:00", "00:01:00"),
        ("14:02", "14:04"),
        ("11:59 AM", "12:01 PM"),
        ("2025-03-04 23:59", "2025-03-05 00:01"),
    ],
)
@pytest.mark.parametrize("layout", ["[{}] Ana: Hi\n[{}] Raj: Hello", "{} Ana: Hi\n{} Raj: Hello"])
def test_clock_times_count_from_the_first_turn(stamps, layout, turns):
    assert turns(layout.format(*stamps)) == [("Ana", "Hi", 0), ("Raj", "Hello", 120)]


def test_timed_text_without_speakers(turns):
    expected = [(None, "so we met", 0), (None, "and left", 4.5)]
    assert turns("[00:00.000 --> 00:04.000]  so we met\n[00:04.500 --> 00:06.000]  and left") == expected
    assert turns("0:00\nso we met\n0:04\nand left\n0:09\nearly") == [
        (None, "so we met", 0),
        (None, "and left", 4),
        (None, "early", 9),
    ]


def test_only_some_turns_have_a_time(turns):
    assert turns("[00:00:03] Ana: One\nRaj: Two\nAna: Three\nRaj: Four") == [
        ("Ana", "One", 3),
        ("Raj", "Two", None),
        ("Ana", "Three", None),
        ("Raj", "Four", None),
    ]


def test_a_short_meet_transcript_in_german(turns):
    text = (
        "Planung (2025-02-18 17:00 GMT+1) – Transkript\nTeilnehmer\nAnke, Joel\nTranskript\n"
        "Dieses bearbeitbare Transkript wurde vom Computer generiert und kann Fehler enthalten.\n"
        "Anke: Fangen wir an.\nJoel: Gern.\nBesprechung nach 00:01:42 beendet 👋\n"
    )
    assert turns(text) == [("Anke", "Fangen wir an.", 0), ("Joel", "Gern.", 0)]
