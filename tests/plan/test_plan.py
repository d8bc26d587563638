import random

import pytest

import gistline
from gistline import Dialogue, Turn
from gistline.errors import TemplateError
from gistline.plan.actions import foreign_owner, tasks, written_owner
from gistline.plan.filing import refiled
from gistline.plan.planner import Plan
from gistline.plan.windows import USUAL
from gistline.templates import BUILT_IN, built_in, load_template
from gistline.text.names import Cast
from gistline.transcript import Transcript


@pytest.mark.parametrize("turns", [1, 7, 300, 3000])
def test_topics_cover_any_length_and_windows_stay_small(examples, turns):
    said = random.Random(turns).choices(gistline.read(examples / "meeting.vtt")[0].turns[:20], k=turns)
    plan = Plan(Transcript(Dialogue(tuple(said))), built_in("meeting"))
    assert [index for topic in plan.topics for index in topic] == list(range(len(plan.transcript)))
    assert len(plan.weights) == len(plan.transcript)
    assert all(sum(plan.transcript[i].size for i in window.utterances) < 2 * USUAL.window for window in plan.windows)
    assert len(plan.windows) < 40


def test_a_correction_is_found_far_from_what_it_corrects():
    chatter = [Turn("Raj", f"Slide {number} looks tidy.") for number in range(100)]
    turns = (
        Turn("Ana", "The warehouse inspection is on Monday."),
        *chatter,
        Turn(
            "Ana",
            "Sorry, correction, I misread it: the warehouse inspection is actually Thursday, not Monday.",
        ),
    )
    assert Plan(Transcript(Dialogue(turns)), built_in("meeting")).revised == {0: [101]}


@pytest.mark.parametrize(
    ("sentence", "owner"),
    [
        ("Maja will call Raj.", "Lindqvist, Maja (Ops)"),
        ("The agent will send a label.", "Agent"),
        ("Ingrid will call Maja.", "Ingrid"),
        ("If Maja agrees, the agent will refund it.", "Agent"),
        ("Maja's brother will drive.", None),
        ("The team will meet Maja.", None),
        ("The agent said the driver will come back.", None),
        ("The agent said she will call back.", "Agent"),
        ("The agent asked Maja to send a photo.", "Lindqvist, Maja (Ops)"),
    ],
)
def test_owners(sentence, owner):
    cast = Cast(Dialogue((Turn("Lindqvist, Maja (Ops)", "Hi"), Turn("Agent", "Hi"))))
    assert written_owner(sentence, cast) == owner


@pytest.mark.parametrize(
    ("sentence", "is_task"),
    [
        ("Ana will not order the cake.", False),
        ("Ana can't drive on Friday.", False),
        ("Ana can't drive on Friday, so Raj will.", True),
        ("Ana will call the garage if the car won't start.", True),
    ],
)
def test_a_refusal_is_no_task(sentence, is_task):
    cast = Cast(Dialogue((Turn("Ana", "Hi"), Turn("Raj", "Hi"))))
    assert (refiled("action", sentence, built_in("chat"), cast) == "action") == is_task


def test_a_bare_new_value_revises_its_speakers_last():
    talk = (
        "Ana: I'll fetch you on Friday at 5\nRaj: I don't finish until 5:30 sorry\nAna: ok, 6 then\nRaj: works for me"
    )
    assert Plan(Transcript(Dialogue.from_text(talk)), built_in("chat")).revised == {0: [2]}


def test_a_request_in_another_language_is_not_its_speakers_task():
    talk = "Pilar: Nuria, ¿puedes pedir las cajas para la mudanza?\nNuria: Yo me encargo de pedir las cajas mañana."
    transcript = Transcript(Dialogue.from_text(talk))
    assert [foreign_owner(transcript, index) for index in (0, 1)] == [None, "Nuria"]


def test_each_owner_gets_a_sentence():
    assert tasks("Ana will drive, and the agent will call.") == ["Ana will drive.", "The agent will call."]
    for whole in ("Ana and Raj will drive.", "If it rains, Ana will drive and Raj will pay."):
        assert tasks(whole) == [whole]


def test_every_kind_has_actions():
    assert all("action" in built_in(name).keys for name in BUILT_IN)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name = ", "Invalid value"),
        ('name = "x"', "at least one"),
        ('[[points]]\nheading = "A"', "needs a key"),
        ('[[points]]\nkey = "a"\nheadng = "A"', "unknown field 'headng'"),
        ('order = "random"\n[[points]]\nkey = "a"', "order must be"),
        ('[[points]]\nkey = "a"\n[[points]]\nkey = "a"', "defined twice"),
        ("[[points]]\nkey = 3", "text in quotes"),
    ],
)
def test_a_broken_template_names_the_cause(tmp_path, content, cause):
    (tmp_path / "own.toml").write_text(content)
    with pytest.raises(TemplateError, match=cause):
        load_template(tmp_path / "own.toml")
