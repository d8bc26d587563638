import pytest

import gistline
from gistline import Dialogue, Turn
from gistline.plan.questions import is_open, relevance, share_said, subject
from gistline.transcript import Transcript

CANTEEN = [
    Turn("Mei", "The canteen contract ends in March, and the new caterer is cheaper."),
    Turn("Raj", "I think the new caterer has too few vegetarian meals for our canteen."),
    Turn("Mei", "Then I'll ask the caterer for a longer vegetarian menu."),
]


@pytest.fixture(scope="module")
def meeting(examples):
    turns = gistline.read(examples / "meeting.vtt")[0].turns
    return Dialogue(tuple(Turn(turn.speaker, turn.text) for turn in (*turns, *CANTEEN, *turns)))


def test_the_subject_has_no_names_and_no_words_of_asking(meeting):
    assert subject(Transcript(meeting), "What did Raj think when the team discussed the caterer?") == {"cater"}
    assert subject(Transcript(meeting), "What did the team decide?") == {"team", "decid"}


def test_open_questions():
    assert is_open("Summarize the discussion of the canteen.")
    assert not is_open("When does the contract end?")


def test_the_person_asked_about_weighs_most(meeting):
    transcript = Transcript(meeting)
    for name in ("Mei", "Raj"):
        best = transcript[int(relevance(transcript, f"What did {name} say about the caterer?").argmax())]
        assert (best.speaker, "caterer" in best.text) == (name, True)
    assert transcript[int(relevance(transcript, "What did Mei suggest?").argmax())].speaker == "Mei"
    assert share_said(transcript, "Who won the football league?", range(len(transcript))) == 0


@pytest.mark.parametrize("engine", ["embedded", "quote"])
def test_a_long_meeting_answers_an_open_question_in_a_few_sentences(meeting, engine):
    summarizer = gistline.Summarizer(engine=engine, fast=True)
    answer = summarizer.ask(meeting, "Summarize the discussion about the canteen caterer.")
    assert len(answer.points) >= 2
    assert {point.key for point in answer.points} == {"answer"}
    assert "caterer" in answer.text
    assert len(answer.text.split()) < 100
    assert not summarizer.ask(meeting, "Summarize the discussion about the football league.").points
