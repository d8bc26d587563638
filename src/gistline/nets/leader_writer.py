"""Leader-Writer: Liu, Wang, Xu, Li and Ye, "Automatic Dialogue Summary Generation for Customer Service", KDD 2019.

The Leader predicts a sequence of key points, and the Writer writes a sub-summary from each of its hidden states.
Training needs summaries that are cut into key points. Layer sizes and the weights of the losses are our choice.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

import torch
from torch import Tensor, nn

from gistline.nets.base import LIKELIHOOD, Net, Recipe, Settings, Stage, Written
from gistline.nets.batching import Target, batches, integers
from gistline.nets.dialogue_encoder import DialogueEncoder
from gistline.nets.pointer import Prediction
from gistline.nets.presets import PAPER, SMALL
from gistline.nets.samples import Sample
from gistline.nets.search import Hypothesis, Search, search
from gistline.nets.self_critical import mean_by_dialogue, rewards
from gistline.nets.transformer import Decoder, Embedding, Memory, Steps
from gistline.nets.vocabulary import FIRST_KEY, STOP, Vocabulary
from gistline.nets.writer import Reading, Writer, Writing

REINFORCEMENT = "reinforcement"
Plans = Sequence[list[int]]  # for each dialogue, its key points
Parts = Sequence[Sequence[list[int]]]  # for each dialogue, its sub-summaries


@dataclass(frozen=True)
class LeaderSettings(Settings):
    leader_layers: int = 2  # with one, it learns late to find the utterance after the last point's
    most_points: int = 24  # in a plan; the search settings are for one sub-summary
    alphas: tuple[float, float, float] = (0.1, 0.1, 0.4)  # the weights of the joint loss under reinforcement

    def __post_init__(self) -> None:
        if min(self.alphas) < 0 or sum(self.alphas) > 1:
            raise ValueError("the alphas must not be negative, nor sum to more than 1")


class Encoded(NamedTuple):
    utterances: list[Memory]  # G, for the Leader
    reading: Reading  # m, for the Writer


class Attempt(NamedTuple):
    """What the net writes for a batch. Its parts follow the reference's plan, so each has a reference."""

    plans: Plans
    parts: Parts

    @classmethod
    def gold(cls, samples: Sequence[Sample]) -> "Attempt":
        return cls([sample.plan for sample in samples], [sample.parts for sample in samples])


class Leader(nn.Module):
    def __init__(self, keys: int, settings: Settings) -> None:
        super().__init__()
        self.embedding = Embedding(FIRST_KEY + keys, settings)
        self.decoder = Decoder(settings)
        self.output = nn.Linear(settings.width, FIRST_KEY + keys)
        self.link = nn.Linear(settings.width, settings.width)

    def forward(self, utterances: list[Memory], plans: Target) -> tuple[Tensor, Tensor]:
        """log π^p_t(p_t) for every step, and the guide (points, width) for every step but the stop.

        The guide is a linear map of the hidden state o_t, so two Solutions in a plan get different ones, plus the
        key point's embedding, so that the Writer keeps to the label that was chosen.
        """
        steps = plans.by_dialogue
        states, _ = self.decoder(self.embedding(plans.inputs, steps.position), steps, steps, utterances)  # o_t
        guides = self.link(states) + self.embedding(plans.outputs, torch.zeros_like(plans.outputs))
        return Prediction(self.output(states)).log_probability(plans.outputs), guides[plans.outputs != STOP]


class Planning:
    def __init__(self, leader: Leader, utterances: list[Memory]) -> None:
        keys = utterances[0].keys
        self.leader = leader
        self.steps = Steps(leader.decoder, utterances, torch.arange(len(keys), device=keys.device))

    def step(self, words: Tensor) -> Tensor:
        states, _ = self.steps.advance(self.leader.embedding(words, self.steps.positions))
        return Prediction(self.leader.output(states)).log_probabilities()

    def keep(self, rows: Tensor) -> None:
        self.steps.keep(rows)


class LeaderWriter(Net):
    settings: LeaderSettings

    def __init__(self, settings: LeaderSettings, vocabulary: Vocabulary, copies: bool = True) -> None:
        super().__init__(settings, vocabulary)
        self.copies = copies
        self.encoder = DialogueEncoder(settings)
        self.leader = Leader(len(vocabulary.keys), replace(settings, layers=settings.leader_layers))
        self.writer = Writer(len(vocabulary), settings, copies)

    def allow_for(self, samples: Sequence[Sample]) -> None:
        super().allow_for(samples)
        most = max(self.settings.most_points, *(len(sample.plan) for sample in samples))
        self.settings = replace(self.settings, most_points=most)

    def encode(self, samples: Sequence[Sample]) -> Encoded:
        source = self.source(samples)
        utterances, tokens = self.encoder(source, self.writer.embedding)
        return Encoded(self.leader.decoder.remember(utterances, source.utterances), self.writer.read(source, tokens))

    def plan(self, encoded: Encoded, beam: int = 1, sample: bool = False) -> Plans:
        how = Search(beam, longest=self.settings.most_points)
        planning = Planning(self.leader, encoded.utterances)
        return [found.words for found in search(planning, len(encoded.reading.tokens), how, (), self.device, sample)]

    def follow(self, encoded: Encoded, plans: Plans, how: Search, sample: bool = False) -> list[list[Hypothesis]]:
        """A sub-summary for each point of each plan, all decoded side by side."""
        _, guides = self.leader(encoded.utterances, self._as_target(plans))
        counts = [len(plan) - plan.count(STOP) for plan in plans]
        dialogues = torch.repeat_interleave(integers(counts, self.device))
        writing = Writing(self.writer, encoded.reading, dialogues, guides)
        found = iter(self.find_words(writing, len(guides), how, sample))
        return [list(islice(found, count)) for count in counts]

    def write_batch(self, samples: Sequence[Sample]) -> list[Written]:
        encoded = self.encode(samples)
        plans, keys = self.plan(encoded, self.settings.search.beam), self.vocabulary.keys
        parts = self.follow(encoded, plans, self.settings.search)
        return [
            Written([self.passage(sample, part, keys[key - FIRST_KEY]) for key, part in zip(plan, found, strict=False)])
            for sample, plan, found in zip(samples, plans, parts, strict=True)
        ]

    def loss(self, samples: Sequence[Sample], stage: str) -> Tensor:
        if stage == LIKELIHOOD:
            return self.joint_loss(samples, (0.5, 0.5, 0.0))
        return self.joint_loss(samples, self.settings.alphas, self.attempts(samples, sampling=[False, True]))

    def joint_loss(
        self, samples: Sequence[Sample], alphas: tuple[float, float, float], attempts: Sequence[Attempt] = ()
    ) -> Tensor:
        """L = α1 L^p_ce + α2 L^s_ce + α3 L^p_rl + (1 - α1 - α2 - α3) L^s_rl. `attempts` are (greedy, sampled)."""
        encoded = self.encode(samples)
        gold = Attempt.gold(samples)
        plans, parts = self._as_target(gold.plans), Target(gold.parts, self.device)
        log_plans, guides = self.leader(encoded.utterances, plans)
        plan_ce = -mean_by_dialogue(log_plans, plans.by_dialogue)
        summary_ce = -mean_by_dialogue(self.writer(encoded.reading, parts, guides), parts.by_dialogue)
        loss = alphas[0] * plan_ce + alphas[1] * summary_ce
        if not attempts:
            return loss

        # R(greedy) - R(sample) is negative for a better sample, so minimizing makes that sample likelier.
        greedy, sampled = attempts
        plan_gaps, part_gaps = (
            loss.new_tensor(greedy_rewards) - loss.new_tensor(sampled_rewards)
            for greedy_rewards, sampled_rewards in zip(_rewards(greedy, gold), _rewards(sampled, gold), strict=True)
        )
        plans, parts = self._as_target(sampled.plans), Target(sampled.parts, self.device)
        log_plans, _ = self.leader(encoded.utterances, plans)
        log_parts = self.writer(encoded.reading, parts, guides)
        plan_rl = mean_by_dialogue(plans.by_sequence.spread(plan_gaps) * log_plans, plans.by_dialogue)
        summary_rl = mean_by_dialogue(parts.by_sequence.spread(part_gaps) * log_parts, parts.by_dialogue)
        return loss + alphas[2] * plan_rl + (1 - sum(alphas)) * summary_rl

    @torch.no_grad()
    def attempts(self, samples: Sequence[Sample], sampling: Sequence[bool]) -> list[Attempt]:
        """A greedy or a sampled attempt for each of `sampling`, without dropout."""
        was_training = self.training
        encoded = self.eval().encode(samples)
        gold_plans, how = [sample.plan for sample in samples], replace(self.settings.search, beam=1)
        attempts = [
            Attempt(
                self.plan(encoded, sample=sample),
                [[part.words for part in parts] for parts in self.follow(encoded, gold_plans, how, sample)],
            )
            for sample in sampling
        ]
        self.train(was_training)
        return attempts

    def validation_loss(self, samples: Sequence[Sample], stage: str) -> float:
        """Under reinforcement, what the greedy output's two rewards lack of 1."""
        if stage == LIKELIHOOD:
            return super().validation_loss(samples, stage)
        lacking = 0.0
        for group in batches(samples, len(samples)):
            batch = [samples[index] for index in group]
            (greedy,) = self.attempts(batch, sampling=[False])
            lacking += len(batch) * (1 - fmean(map(fmean, _rewards(greedy, Attempt.gold(batch)))))
        return lacking / len(samples)

    def _as_target(self, plans: Plans) -> Target:
        return Target([[plan] for plan in plans], self.device)


def _rewards(attempt: Attempt, gold: Attempt) -> tuple[list[float], list[float]]:
    """R(P) for each plan, and R(S_i) for each sub-summary."""
    parts, references = (list(chain.from_iterable(each.parts)) for each in (attempt, gold))
    return rewards(attempt.plans, gold.plans), rewards(parts, references)


def _preset(shared: Settings, leader_layers: int) -> LeaderSettings:
    sizes = vars(replace(shared, search=Search(beam=4, longest=60)))
    return LeaderSettings(**sizes, leader_layers=leader_layers)


_PRESETS = {"small": _preset(SMALL, leader_layers=2), "paper": _preset(PAPER, leader_layers=PAPER.layers)}
NO_POINTER = Recipe("Leader+Writer", partial(LeaderWriter, copies=False), _PRESETS, plans=True)
NO_RL = Recipe("Leader+Pointer Writer", LeaderWriter, _PRESETS, plans=True)
FULL = replace(
    NO_RL, title="Leader+Pointer Writer+RL", stages=(Stage(share=0.85), Stage(REINFORCEMENT, share=0.15, rate=0.04))
)
