import math
import random
from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from gistline import Dialogue
from gistline.dialogue import Turn
from gistline.nets.attention import AdditiveAttention, AttentionPooling
from gistline.nets.batching import Ragged, batches
from gistline.nets.pointer import Copy, Prediction
from gistline.nets.recurrent import COVERAGE, BiLSTM, coverage_loss
from gistline.nets.samples import encode, with_summary
from gistline.nets.search import Search, search
from gistline.nets.self_critical import rouge_l
from gistline.nets.tokens import detokenize, tokenize
from gistline.nets.vocabulary import START, STOP, SYMBOLS, Vocabulary, usual_words

A, B, C = 3, 4, 5


class Chain:
    """A decoder that looks each next word's chances up by the words so far."""

    def __init__(self, chances, count=1):
        self.chances, self.rows = chances, [(sequence,) for sequence in range(count)]

    def step(self, words):
        self.rows = [(*row, word) for row, word in zip(self.rows, words.tolist(), strict=True)]
        return torch.tensor([[self.chances(row).get(word, 0.0) for word in range(6)] for row in self.rows]).log()

    def keep(self, rows):
        self.rows = [self.rows[row] for row in rows]


def found(chances, count=1, sample=False, **how):
    return search(Chain(chances, count), count, Search(**how), (), torch.device("cpu"), sample)


def at_random(seed):
    def chances(row):
        rng = random.Random(f"{seed} {row}")
        weights = {word: rng.random() for word in (STOP, A, B, C)}
        return {word: weight / sum(weights.values()) for word, weight in weights.items()}

    return chances


def test_a_beam_finds_what_greedy_search_misses():
    table = {(): {A: 0.6, B: 0.4}, (A,): {A: 0.34, B: 0.33, C: 0.33}, (B,): {C: 1.0}}

    def chances(row):
        return table.get(row[2:], {STOP: 1.0})

    assert found(chances, beam=1)[0].words == [A, A, STOP]
    assert found(chances, beam=2)[0] == ([B, C, STOP], pytest.approx([-math.log(0.4), 0, 0]))


@given(st.integers(0, 999), st.integers(1, 4), st.integers(1, 6))
def test_search_keeps_its_limits_and_each_sequence_to_itself(seed, beam, shortest):
    chances = at_random(seed)
    how = {"beam": beam, "shortest": shortest, "longest": 8, "block_trigrams": True}
    together = found(chances, 3, **how)
    assert found(chances, 1, **how)[0] == together[0]
    for sequence, (words, doubts) in enumerate(together):
        assert shortest < len(words) <= 8
        assert STOP not in words[:-1]
        trigrams = list(zip(words, words[1:], words[2:], strict=False))
        assert len(set(trigrams)) == len(trigrams)
        expected = [-math.log(chances((sequence, START, *words[:n]))[word]) for n, word in enumerate(words)]
        assert doubts == pytest.approx(expected, abs=1e-5)


def test_samples_follow_the_distribution():
    torch.manual_seed(0)
    drawn = found(lambda row: {A: 0.8, B: 0.2}, 500, sample=True, beam=1, longest=1)
    assert sum(words == [B] for words, _ in drawn) == pytest.approx(100, abs=30)


def test_the_pointer_adds_up_repeated_words_and_reaches_unknown_ones():
    copy = Copy(torch.tensor([[0.6]]), torch.tensor([[0.2, 0.5, 0.3]]), torch.tensor([[1, 2, 1]]), 4)
    prediction = Prediction(torch.tensor([[0.25, 0.75]]).log(), copy)
    expected = [0.6 * 0.25, 0.6 * 0.75 + 0.4 * 0.5, 0.4 * 0.5, 1e-12]
    assert prediction.log_probabilities().exp()[0].tolist() == pytest.approx(expected)
    assert [prediction.log_probability(torch.tensor([word])).exp().item() for word in range(4)] == pytest.approx(
        expected
    )


def test_coverage_loss_counts_what_is_attended_again():
    attention = torch.tensor([[[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]]])
    assert coverage_loss(attention)[0].tolist() == pytest.approx([0, 0.6 + 0.1, 0.2 + 0.5])


@torch.no_grad()
def test_pointer_generator_loss_matches_the_equations_step_by_step(fresh):
    net, (sample, *_) = fresh("pointer-generator")
    net.w_coverage.normal_()
    source, (memory,), state = net.encode([sample])
    coverage, total = torch.zeros(len(memory)), 0
    for last, word in zip([START, *sample.summary], sample.summary, strict=False):
        x = net.embedding(source.known(torch.tensor([last]), torch.tensor([0])))
        ((s,),), state = net.decoder(x[None], state)
        hidden = net.attention.keys(memory) + net.attention.queries(s) + coverage[:, None] * net.w_coverage
        a = net.attention.v(hidden.tanh())[:, 0].softmax(0)
        p_gen = net.p_gen(torch.cat([a @ memory, s, x[0]])).sigmoid()
        p_vocab = net.output(torch.cat([s, a @ memory])).softmax(0)
        p = p_gen * p_vocab[word : word + 1].sum() + (1 - p_gen) * a[source.copyable[0] == word].sum()
        total += float(-p.log() + torch.minimum(a, coverage).sum())
        coverage += a
    assert net.loss([sample], COVERAGE).item() == pytest.approx(total / len(sample.summary), rel=1e-4)


@torch.no_grad()
def test_attention_and_pooling_follow_their_formulas():
    states, query = torch.randn(5, 4), torch.randn(3)
    attention, pooling = AdditiveAttention(4, 3, 6), AttentionPooling(4)
    scores = attention.v((attention.keys(states) + attention.queries(query)).tanh())[:, 0]
    assert torch.allclose(attention(attention.keys(states), query), scores, atol=1e-6)
    pooled = [pooling.score(row)[:, 0].softmax(0) @ row for row in states.split([2, 3])]
    assert torch.allclose(pooling(states, Ragged(torch.tensor([2, 3]))), torch.stack(pooled), atol=1e-6)


@torch.no_grad()
def test_the_bilstm_reads_no_padding():
    lstm, inputs = BiLSTM(3, 4), torch.randn(7, 3)
    states, last = lstm(inputs, Ragged(torch.tensor([2, 5])))
    ahead, back = lstm.ahead(inputs[:2])[0], lstm.back(inputs[:2].flip(0))[0]
    assert torch.allclose(states[:2], torch.cat([ahead, back.flip(0)], 1), atol=1e-6)
    assert torch.allclose(last[0], torch.cat([ahead[-1], back[-1]]), atol=1e-6)


@given(*[st.lists(st.sampled_from("abcd"), max_size=12)] * 2)
def test_the_reward_is_rouge_l(written, reference):
    expected = RougeScorer(["rougeL"]).score(" ".join(reference), " ".join(written))["rougeL"].fmeasure
    assert rouge_l(written, reference) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    [
        'Order AB-4471 (paid $1,204.50) comes at 14:30, with 15% off. She said "no thanks".',
        "Write to kim.lee@example.com or see https://example.com/a?b=1. iPhone users can't.",
        "用户的订单A1029未送达。客服提供了退款，用户同意。",
    ],
)
def test_tokens_join_to_the_text_again(text):
    assert detokenize(tokenize(text)) == text


@given(st.text(st.characters(exclude_characters="’")))
def test_no_character_but_space_is_lost(text):
    assert "".join(tokenize(text)) == "".join(text.split())


def test_identifiers_never_enter_the_vocabulary():
    tokens = tokenize("Kim paid 2 times for order 88213 , AB-12 and kim@example.com")
    assert set(usual_words([(tokens, tokens)], 99)) - set(SYMBOLS) == {
        "Kim",
        "paid",
        "2",
        "times",
        "for",
        "order",
        ",",
        "and",
    }


def test_a_long_turn_is_read_in_full_and_unknown_words_come_back():
    vocabulary = Vocabulary((*SYMBOLS, "well"), roles=("customer", "agent"))
    words = [f"W{number}" for number in range(200)]
    sample = encode(Dialogue((Turn("Maja", " ".join(words)), Turn(None, ""), Turn("Agent", "Well"))), vocabulary)
    assert (sample.turns, sample.roles) == ([0, 0, 0, 2], [0, 0, 0, 1])
    assert sample.unknown_words == ["Maja", *words, "Agent"]
    assert (
        sample.text(with_summary(sample, [(None, "well maja w199")], vocabulary).summary, vocabulary)
        == "Well Maja W199"
    )


def test_batches_hold_every_sample_once_and_long_dialogues_few():
    vocabulary = Vocabulary(SYMBOLS)
    samples = [encode(Dialogue((Turn(None, "x " * size),)), vocabulary) for size, _ in product((5, 9000), range(4))]
    groups = batches(samples, 3, random.Random(0))
    assert sorted(index for group in groups for index in group) == list(range(8))
    assert sorted(map(len, groups)) == [1, 1, 1, 1, 1, 3]
