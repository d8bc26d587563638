import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistline import Dialogue
from gistline.evidence.check import examine
from gistline.transcript import Transcript


def missing(said, sentence):
    finding = examine(sentence, Transcript(Dialogue.from_text(f"Lindqvist, Maja (Ops): {said}\nRaj: Fine.")))
    return [fact.text for fact in finding.missing]


@pytest.mark.parametrize(
    ("said", "sentence"),
    [
        ("We need twelve chairs.", "They need 12 chairs."),
        ("We need 12 chairs.", "Twelve chairs are needed."),
        ("The train is at ten forty.", "The train is at 10:40."),
        ("The train is at 9.", "The train is at 9:00."),
        ("It costs 1200 dollars.", "It costs $1,200."),
        ("The order is kx 40 b.", "The order is KX-40B."),
        ("The pin is four four seven one.", "The pin is 4471."),
        ("Pressure is 120 over 80.", "Pressure is 120/80."),
        ("ask ingrid on fri", "Maja will ask Ingrid on Friday."),
        ("It is due on the third of March.", "It is due on March 3rd."),
        ("I like the blue one.", "Maja likes one of the blue ones."),
        ("Take 500 milligrams.", "Raj should take 500mg."),
    ],
)
def test_another_spelling_is_the_same_fact(said, sentence):
    assert missing(said, sentence) == []


@pytest.mark.parametrize(
    ("said", "sentence", "invented"),
    [
        ("We need twelve chairs.", "They need 20 chairs.", "20"),
        ("We need 120 chairs.", "They need 12 chairs.", "12"),
        ("The train is at 10:40.", "The train is at 10:14.", "10:14"),
        ("The train is at 5 pm.", "The train is at 5 am.", "5"),
        ("Take 5 mg daily.", "Raj should take 5 g daily.", "5"),
        ("Take 2.5 mg daily.", "Raj should take 25 mg daily.", "25"),
        ("It costs €50.", "It costs $50.", "50"),
        ("The order is KX-401.", "The order is KX-40.", "KX-40"),
        ("Your seat is 12B.", "The seat is 12C.", "12C"),
        ("It is due on 3/5.", "It is due on 5/3.", "5/3"),
        ("The report is due on Monday.", "The report is due on Tuesday.", "Tuesday"),
        ("I will send the report.", "Bob will send the report.", "Bob"),
        ("I will send the report.", "Maja will send the report to Łukasz.", "Łukasz"),
        ("I will send the report.", "Maja will send the report to 王伟.", "王伟"),
        ("Write to ana@example.org.", "Raj should write to anna@example.org.", "anna@example.org"),
    ],
)
def test_what_nobody_said_is_caught(said, sentence, invented):
    assert missing(said, sentence) == [invented]


@given(st.integers(2, 10**9), st.integers(2, 10**9))
def test_a_number_passes_only_if_it_was_said(spoken, written):
    assert missing(f"The invoice total is {spoken:,}.", f"The invoice total is {spoken}.") == []
    assert bool(missing(f"The invoice total is {spoken}.", f"The invoice total is {written}.")) == (spoken != written)
