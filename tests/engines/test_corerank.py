import subprocess
import sys
from itertools import islice

from hypothesis import given
from hypothesis import strategies as st

from gistline import Dialogue, Summarizer, Turn, read
from gistline.engines.corerank import CoreRankEngine, summarize
from gistline.engines.corerank.cores import core_numbers, core_rank
from gistline.engines.corerank.speech import cleaned
from gistline.engines.corerank.vectors import Space
from gistline.engines.corerank.word_graph import WordGraph
from gistline.text.words import words
from gistline.transcript import Transcript


def spoken(*lines):
    return cleaned(Transcript(Dialogue(tuple(Turn("Ana", line) for line in lines))))


def test_core_numbers_and_ranks_match_a_case_worked_by_hand():
    # d goes first, with degree 1. Then c has 2, and last a and b have only their edge of 3.
    graph = {"a": {"b": 3, "c": 1}, "b": {"a": 3, "c": 1}, "c": {"a": 1, "b": 1, "d": 1}, "d": {"c": 1}}
    assert core_numbers(graph) == {"d": 1, "c": 2, "a": 3, "b": 3}
    assert core_rank(["abab", "acb", "cd"], window=2) == {"a": 5, "b": 5, "c": 7, "d": 2}


def test_cleaning_drops_fillers_and_keeps_amounts_whole():
    sentences = spoken("Yeah, okay.", "So, um, I think the the case costs $1,250.50, you know.")
    assert [sentence.text for sentence in sentences] == ["The case costs $1,250.50."]


def test_the_word_graph_fuses_utterances_and_names_its_sources():
    community = spoken("The rubber case is cheap today.", "A yellow case is selling fast.")
    graph = WordGraph(community, Space([sentence.stems for sentence in community]))
    paths = list(islice(graph.paths(6), 50))
    found = {" ".join(word.text for word in graph.words(path)): set(graph.sources(path)) for path in paths}
    assert found == {
        "the rubber case is cheap today": {0},
        "the rubber case is selling fast": {0, 1},
        "a yellow case is cheap today": {0, 1},
        "a yellow case is selling fast": {1},
    }
    assert [round(cost, 6) for cost, _ in paths] == sorted(round(cost, 6) for cost, _ in paths)
    assert not list(graph.paths(7))


LINES = st.lists(st.sampled_from(["we", "the", "is", "case", "price", "battery", "red", "12", "chip"]), max_size=12)


@given(st.lists(LINES.map(" ".join), min_size=1, max_size=8), st.integers(0, 40))
def test_a_summary_keeps_to_its_budget_and_its_sources(lines, budget):
    sentences = spoken("Battery price red.", *lines)
    said = {sentence.sources[0]: {word.form for word in sentence.words} for sentence in sentences}
    chosen = summarize(sentences, budget)
    assert len(chosen) == 1 or 0 < sum(len(sentence.words) for sentence in chosen) <= budget
    for sentence in chosen:
        assert {word.form for word in sentence.words} <= set().union(*map(said.get, sentence.sources))


def test_a_meeting_is_summarized_the_same_way_every_time(examples):
    summarizer = Summarizer(engine="corerank")
    plan = summarizer.plan(read(examples / "meeting.vtt")[0])
    first, second = CoreRankEngine().draft([plan, plan])
    assert first == second
    summary = summarizer.run([plan])[0]
    assert summary.made_with["engine"] == "corerank"
    assert "remote" in words(summary.text)
    assert any(not point.quoted for point in summary.points)
    assert all(point.evidence for point in summary.points)


def test_it_needs_nothing_beyond_the_default_install(examples):
    script = (
        "import sys, gistline; gistline.summarize(sys.argv[1], engine='corerank', length='line');"
        "print({'torch', 'sklearn', 'scipy', 'nltk', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, examples / "chat.txt"], text=True) == "set()\n"
