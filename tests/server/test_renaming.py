import pytest

from gistline import Dialogue, Turn
from gistline.errors import InputError
from gistline.server.renaming import renamed
from gistline.summary import Point, Summary, TurnCounts

LABELS = ("SPEAKER_00", "Lindqvist, Maja (Ops)", "Project Manager", "Agent", "May", "Mark", "Will", "A", "2")


def rewritten(text, names, quoted=False):
    summary = Summary("talk", "chat", "en", (Point("topic", text, quoted),), (), TurnCounts(0, 0), {})
    return renamed(summary, Dialogue(tuple(Turn(label, "Hello.") for label in LABELS)), names).text


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        ("SPEAKER_00", "SPEAKER_00's plan suits SPEAKER_001.", "Zoe's plan suits SPEAKER_001."),
        (LABELS[1], "Maja Lindqvist said Maja will ask Maja Berg.", "Zoe said Zoe will ask Maja Berg."),
        ("Project Manager", "The project manager left the project.", "Zoe left the project."),
        ("Agent", "The agent called a travel agent.", "Zoe called a travel agent."),
        ("May", "May may come in May, or on May 3.", "Zoe may come in May, or on May 3."),
        ("Mark", "Mark will mark it.", "Zoe will mark it."),
        ("Will", "Will will go.", "Zoe will go."),
        ("A", "A new plan suits A.", "A new plan suits Zoe."),
        ("A", "A wants a plan.", "Zoe wants a plan."),
        ("2", "Speaker 2 wants 2 cakes.", "Zoe wants 2 cakes."),
    ],
)
def test_only_mentions_of_the_speaker_change(label, text, expected):
    assert rewritten(text, {label: "Zoe"}) == expected


def test_names_can_be_swapped_and_quoted_words_stay():
    text = "Mark: “Is “Will” here, Will?” Will: “Yes, Mark.”"
    expected = "Will: “Is “Will” here, Will?” Mark: “Yes, Mark.”"
    assert rewritten(text, {"Mark": "Will", "Will": "Mark"}, quoted=True) == expected


def test_an_unknown_label_is_named():
    with pytest.raises(InputError, match="Marc"):
        rewritten("Mark left.", {"Marc": "Zoe"})
