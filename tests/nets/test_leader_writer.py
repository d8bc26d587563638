from dataclasses import replace

import pytest
import torch
from rouge_score.rouge_scorer import RougeScorer

from gistline import Dialogue
from gistline.nets.base import LIKELIHOOD
from gistline.nets.batching import Ragged, Target
from gistline.nets.dialogue_encoder import relative_positions
from gistline.nets.leader_writer import REINFORCEMENT, Attempt, Planning
from gistline.nets.vocabulary import START, STOP
from gistline.nets.writer import Writing


def stepwise(decoding, words):
    """A sequence's log probability by the path of the search: one word at a time, from the whole distribution."""
    pairs = zip([START, *words], words, strict=False)
    return sum(float(decoding.step(torch.tensor([last]))[0, word]) for last, word in pairs)


@torch.no_grad()
def log_probabilities(net, sample, plan, parts):
    """Of a plan, and of each sub-summary under the sample's own plan."""
    encoded = net.encode([sample])
    _, guides = net.leader(encoded.utterances, Target([[sample.plan]], net.device))
    writings = (Writing(net.writer, encoded.reading, torch.tensor([0]), guide[None]) for guide in guides)
    return stepwise(Planning(net.leader, encoded.utterances), plan), list(map(stepwise, writings, parts))


def reward(written, reference):
    texts = (" ".join(str(word) for word in words if word != STOP) for words in (reference, written))
    return RougeScorer(["rougeL"]).score(*texts)["rougeL"].fmeasure


def worse(samples):
    """Plans without their first point, and sub-summaries without their first two words."""
    return Attempt([s.plan[1:] for s in samples], [[part[2:] for part in s.parts] for s in samples])


def gold(samples):
    return Attempt([sample.plan for sample in samples], [sample.parts for sample in samples])


def test_each_loss_and_their_sum_match_the_papers_formulas(fresh):
    net, samples = fresh("leader-writer")
    sampled = worse(samples)
    greedy = Attempt([[*s.plan[:-1], *s.plan] for s in samples], [[p[1:] for p in s.parts] for s in samples])
    terms = []
    for n, sample in enumerate(samples):
        log_plan, log_parts = log_probabilities(net, sample, sample.plan, sample.parts)
        log_sampled_plan, log_sampled_parts = log_probabilities(net, sample, sampled.plans[n], sampled.parts[n])
        plan_gap = reward(greedy.plans[n], sample.plan) - reward(sampled.plans[n], sample.plan)
        parts = zip(greedy.parts[n], sampled.parts[n], sample.parts, log_sampled_parts, strict=True)
        terms.append(
            [
                -log_plan / len(sample.plan),
                -sum(log_parts) / sum(map(len, sample.parts)),
                plan_gap * log_sampled_plan / len(sampled.plans[n]),
                sum((reward(p, s) - reward(r, s)) * log for p, r, s, log in parts) / sum(map(len, sampled.parts[n])),
            ]
        )
    means = torch.tensor(terms).mean(0)
    assert means.abs().min() > 0.01
    for weights in (*torch.eye(4).tolist(), [0.1, 0.2, 0.3, 0.4]):
        loss = net.joint_loss(samples, weights[:3], (greedy, sampled))
        assert loss.item() == pytest.approx(float(means @ torch.tensor(weights)), rel=1e-4)
    assert net.loss(samples, LIKELIHOOD).item() == pytest.approx(float(means[:2].mean()), rel=1e-4)


@pytest.mark.parametrize("sample_is_better", [True, False])
@pytest.mark.parametrize(("alphas", "level"), [((0, 0, 1), 0), ((0, 0, 0), 1)], ids=["plan", "summary"])
def test_a_reinforcement_step_favours_a_sample_only_if_it_beat_the_greedy_output(
    fresh, alphas, level, sample_is_better
):
    net, (sample, *_) = fresh("leader-writer")
    attempts = (worse([sample]), gold([sample]))[:: 1 if sample_is_better else -1]

    def likelihood():
        plan, parts = log_probabilities(net, sample, attempts[1].plans[0], attempts[1].parts[0])
        return (plan, sum(parts))[level]

    before = likelihood()
    net.joint_loss([sample], alphas, attempts).backward()
    torch.optim.SGD(net.parameters(), 0.01).step()
    assert (likelihood() > before) == sample_is_better


def test_the_greedy_attempt_has_no_dropout(fresh):
    net, samples = fresh("leader-writer", dropout=0.5, word_dropout=0.5)
    first, second = (net.train().attempts(samples[1:2], [False]) for _ in range(2))
    assert first == second
    assert net.training


def test_reinforcement_is_judged_by_its_rewards(overfitted, fresh):
    untrained, samples = fresh("leader-writer")
    assert overfitted("leader-writer")[0].net.validation_loss(samples, REINFORCEMENT) == 0
    assert untrained.validation_loss(samples, REINFORCEMENT) > 0.5


def test_two_solutions_in_one_plan_get_different_sentences(overfitted, calls):
    (written,) = overfitted("leader-writer")[0].write([calls[0].dialogue])
    solutions = [passage.text for passage in written.passages if passage.key == "solution"]
    assert solutions == ["The agent offered a voucher.", "The agent offered a refund."]


@pytest.mark.parametrize("name", ["leader-writer", "pointer-generator"])
def test_an_unseen_identifier_is_copied_as_it_was_spelt(overfitted, calls, name):
    text = "\n".join(f"{turn.speaker}: {turn.text}" for turn in calls[0].dialogue.turns)
    (written,) = overfitted(name)[0].write([Dialogue.from_text(text.replace("AB-4471", "zQ/90x"))])
    assert "lamp zQ/90x is" in written.text


def test_relative_positions_are_floor_of_i_k_over_m():
    positions = relative_positions(Ragged(torch.tensor([4, 1, 61]))).tolist()
    assert positions == [0, 7, 15, 22, 0, *(i * 30 // 61 for i in range(61))]


@pytest.mark.parametrize("alphas", [(0.5, 0.5, 0.1), (-0.1, 0.5, 0.1)])
def test_loss_weights_must_be_shares(tiny, alphas):
    with pytest.raises(ValueError, match="alphas"):
        replace(tiny("leader-writer"), alphas=alphas)
