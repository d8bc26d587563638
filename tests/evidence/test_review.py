"""The guarantee holds whatever an engine drafts."""

from gistline import Dialogue, pipeline
from gistline.engines.base import Draft, DraftPoint
from gistline.plan.planner import Plan
from gistline.runtime.checkpoint import FAST, Checkpoint
from gistline.runtime.model import Model
from gistline.templates import built_in
from gistline.transcript import Transcript

MODEL = Model(Checkpoint.shipped(FAST))
TALK = "Raj: Is the login bug fixed?\nAna: Yes. I'll tell the client by Tuesday.\nRaj: Good, the budget is 400 euros."


def reviewed(*drafted, talk=TALK):
    class Scripted:
        name = "scripted"

        def can_write(self, language):
            return True

        def draft(self, plans):
            return [Draft([DraftPoint(*point) for point in drafted])]

    plan = Plan(Transcript(Dialogue.from_text(talk)), built_in("meeting"))
    return pipeline.run([plan], Scripted(), MODEL)[0].points


def test_a_right_sentence_is_kept_with_its_evidence_owner_and_date():
    *_, point = reviewed(("action", "Ana will tell the client by Tuesday."))
    assert (point.quoted, point.owner, point.due) == (False, "Ana", "Tuesday")
    assert (1, (5, 37)) in [(said.turn, said.span) for said in point.evidence]


def test_a_wrong_date_is_replaced_by_a_quotation():
    (point,) = reviewed(("action", "Ana will tell the client by Friday."))
    assert (point.text, point.quoted, point.owner) == ("Ana: “I'll tell the client by Tuesday.”", True, "Ana")


def test_an_invented_clause_is_cut_off():
    *_, point = reviewed(("action", "Ana will tell the client by Tuesday, and Bob pays 90 euros."))
    assert point.text == "Ana will tell the client by Tuesday."


def test_no_loops_blanks_or_repeats():
    points = reviewed(
        ("topic", "The budget is 400 euros."),
        ("decision", "The budget is 400 euros."),
        ("topic", " "),
        ("topic", "The login bug is fixed and fixed and fixed and fixed."),
    )
    assert [(point.text, point.quoted) for point in points if point.key != "action"] == [
        ("The budget is 400 euros.", False),
        ("The login bug is fixed.", False),
    ]


def test_a_task_that_the_draft_left_out_is_quoted():
    _, action = reviewed(("topic", "The login bug is fixed and the budget is 400 euros."))
    assert (action.key, action.quoted, action.owner, action.due) == ("action", True, "Ana", "Tuesday")


def test_a_draft_of_pure_invention_falls_back_on_quotation():
    points = reviewed(("topic", "Penguins migrate annually."))
    assert points
    assert all(point.quoted for point in points)


def test_a_doubled_phrase_is_said_once():
    *_, point = reviewed(("action", "Ana will tell the client and the client by Tuesday."))
    assert point.text == "Ana will tell the client by Tuesday."


def test_a_value_that_the_draft_left_out_is_quoted():
    added, _ = reviewed(("action", "Ana will tell the client by Tuesday."))
    assert (added.text, added.quoted) == ("Raj: “Good, the budget is 400 euros.”", True)


def test_a_part_of_a_sentence_repeats_it_only_under_the_same_key():
    whole, part = "The login bug is fixed and the budget is 400 euros.", "The login bug is fixed."
    assert part not in [point.text for point in reviewed(("topic", whole), ("topic", part))]
    assert part in [point.text for point in reviewed(("topic", whole), ("decision", part))]


def test_a_quoted_value_and_its_correction_are_one_point(examples):
    points = reviewed(
        ("action", "Łukasz will pick Bob up on Friday at 6."), talk=(examples / "chat.txt").read_text("utf-8")
    )
    (point,) = [point for point in points if "at 5" in point.text]
    assert point.text.endswith("“ok, 6 then”")
    assert [said.turn for said in point.evidence] == [3, 5]
