"""Replies are read the same however a model dresses them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistline.engines.remote.completion import Failure, read_completion
from gistline.engines.remote.replies import Sentence, parse
from gistline.templates import built_in

POINTS = built_in("support").points
FORMS = ["{}: {}", "- **{}:** {}", "1. **{}**: {}", "### {}\n\n* {}", "[{}]: {}", "```\n{}: {}\n```", "{}:\n{}"]
TEXTS = ["The agent will call at 10:30.", "Refund: £15, for order_id A-7.", "No allergies are known.", "客户同意了。"]


@given(
    st.lists(st.tuples(st.sampled_from(POINTS), st.sampled_from(TEXTS), st.sampled_from(FORMS)), max_size=6),
    st.sampled_from(["key", "heading"]),
    st.sampled_from([str, str.upper, str.title]),
)
def test_any_dress_gives_the_same_sentences(notes, field, case):
    lines = [form.format(case(getattr(point, field)), text) for point, text, form in notes]
    reply = "\n".join(["Here are my notes:", *lines])
    assert parse(reply, POINTS).sentences == [Sentence(point.key, text) for point, text, _ in notes]


@pytest.mark.parametrize(
    ("line", "cited"),
    [
        ("Eins. [1, 3] Zwei [4-6].", [(1, 3), (4, 5, 6)]),
        ("Eins. Zwei. [2][7]", [(2, 7), (2, 7)]),
        ("Eins (lines 1, 2). Zwei.【3】", [(1, 2), (3,)]),
    ],
)
def test_citations_go_with_their_sentences(line, cited):
    sentences = parse(line, POINTS, english=False).sentences
    assert [(sentence.text, sentence.cited) for sentence in sentences] == [("Eins.", cited[0]), ("Zwei.", cited[1])]


@pytest.mark.parametrize("line", ["end: None", "escalation: N/A", "suggestion: No suggestions were mentioned."])
def test_a_label_with_nothing_behind_it_is_no_sentence(line):
    notes = parse(line, POINTS)
    assert (notes.sentences, notes.says_nothing) == ([], True)


def test_a_title_may_be_spelt_like_a_label():
    assert parse("title: Escalation\nTitle:\nSolution found", POINTS).titles == ["Escalation", "Solution found"]


values = st.none() | st.integers() | st.text(max_size=8) | st.lists(st.integers(), max_size=2)


@given(values, values, values)
def test_a_misshapen_completion_is_a_failure_and_never_a_crash(content, logprobs, usage):
    body = {"choices": [{"message": {"content": content}, "logprobs": logprobs}], "usage": usage}
    try:
        assert read_completion(json.dumps(body).encode()).text == (content or "").strip()
    except Failure:
        assert usage or not isinstance(content, str)
