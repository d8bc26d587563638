"""The default writer's marks, and the second round that they lead to."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sentencepiece import SentencePieceProcessor

from gistline import Dialogue
from gistline.engines.base import Draft, DraftPoint
from gistline.engines.embedded import EmbeddedEngine
from gistline.evidence.completion import completed
from gistline.evidence.outcomes import Checked
from gistline.evidence.review import review
from gistline.evidence.second_round import with_additions
from gistline.plan.omissions import Omissions
from gistline.plan.planner import Plan
from gistline.runtime.checkpoint import FAST, LARGE, Checkpoint
from gistline.runtime.marks import Mark, Spelling
from gistline.runtime.model import Model
from gistline.templates import built_in
from gistline.transcript import Transcript

TALK = """Ana: Morning, lovely weather for once.
Raj: The boiler inspection is on Monday.
Ana: Good to know, thanks.
Raj: Sorry, I got that wrong. The boiler inspection is on Thursday.
Mei: I'll send the insurance certificate to the landlord tomorrow.
Ana: Great, enjoy the sunshine, everyone."""
PLAN = Plan(Transcript(Dialogue.from_text(TALK)), built_in("meeting"))


@pytest.fixture(scope="module")
def model():
    return Model(Checkpoint.shipped(LARGE))


@pytest.fixture(scope="module")
def marks(model):
    return EmbeddedEngine(model).draft([PLAN])[0].marks


@pytest.fixture(scope="module")
def vocabulary():
    return SentencePieceProcessor(model_file=str(Checkpoint.shipped(FAST).base_folder() / "spiece.model"))


@given(st.lists(st.lists(st.from_regex(r"[a-zA-Zé0-9]{1,12}", fullmatch=True), min_size=1, max_size=5), max_size=4))
def test_each_word_is_found_in_its_own_tokens(vocabulary, passages):
    tokens = vocabulary.encode("\n".join(f"{' '.join(words)}." for words in passages))
    found = Spelling(vocabulary, tokens).words_of(" ".join(words) for words in passages)
    for words, located in zip(passages, found, strict=True):
        assert [word for word, _ in located] == words
        assert all(word in vocabulary.decode(tokens[place]) for word, place in located)


def test_facts_are_wanted_and_the_first_day_is_overturned(marks):
    assert min(marks[4].wanted["thursday"], marks[5].wanted["certif"]) > 0.5 > marks[0].wanted["love"]
    assert max(marks, key=lambda index: marks[index].overturned) == 1


def test_the_fast_writer_gives_no_marks():
    assert EmbeddedEngine(Model(Checkpoint.shipped(FAST))).draft([PLAN])[0].marks == {}


def test_what_a_draft_lacks_is_written_in_a_second_round(model, marks):
    drafts = [Draft([DraftPoint("topic", "The boiler inspection is on Thursday.")], marks=marks)]
    first, added = with_additions([PLAN], drafts, review([PLAN], drafts, model), model)[0]
    assert first.point is drafts[0].points[0]
    assert (added.point.key, added.stays) == ("action", True)
    assert added.point.text.startswith("Mei will send the insurance certificate")


def test_only_key_points_in_their_usual_sense_take_additions():
    template = built_in("chat")
    own = replace(template, points=tuple(replace(point, description="Our own sense") for point in template.points))
    assert replace(PLAN, template=built_in("soap")).takes_additions
    assert not replace(PLAN, template=own).takes_additions


def test_a_quotation_takes_in_the_rest_of_its_turn():
    talk = "Ana: The printer is blank.\nRaj: It prints on one side. Turn the roll over.\nAna: Nice weather today."
    plan = Plan(Transcript(Dialogue.from_text(talk)), built_in("meeting"))
    wanted = [{}, dict.fromkeys(["print", "one", "side"], 0.9), dict.fromkeys(["turn", "roll"], 0.6), {}]
    omissions = Omissions(plan, {index: Mark(0, stems) for index, stems in enumerate(wanted)})
    _, quoted = completed(omissions, [Checked("problem", "The printer is blank.", [0])])
    assert (quoted.text, quoted.evidence) == ("Raj: “It prints on one side. Turn the roll over.”", [1, 2])
