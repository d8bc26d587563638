"""Judging sentences: the exact check, then a cheap trained one, then the model where that is unsure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from gistline.engines import prompts
from gistline.engines.stand_ins import StandIns
from gistline.evidence.facts import Fact
from gistline.evidence.ground import MAX_EVIDENCE, Claim, ground
from gistline.evidence.support import context, support_features
from gistline.heads import Features, head, log_odds
from gistline.runtime.model import Model
from gistline.transcript import Transcript

THRESHOLD = 0.5  # for calling anyone's sentence supported
_MAX_SENTENCE = 150  # words; six short spans cannot bear out more


@dataclass
class Finding:
    transcript: Transcript
    claim: Claim
    evidence: list[int]  # the most telling utterance first
    missing: list[Fact] = field(default_factory=list)
    score: float = 0.0

    @property
    def is_exact(self) -> bool:
        """The hard guarantee."""
        return bool(self.evidence) and not self.missing


def examine(sentence: str, transcript: Transcript, hints: Sequence[int] = (), english: bool = True) -> Finding:
    """Ground a sentence, and score it without the model."""
    claim = Claim.of(sentence, transcript, english)
    evidence = ground(claim, transcript, hints)
    finding = Finding(transcript, claim, evidence, claim.missing(transcript, evidence))
    if finding.is_exact and len(sentence.split()) <= _MAX_SENTENCE:
        features = support_features(claim, transcript, evidence)
        # The trained checks know only English; elsewhere, the share of its words that were said must do.
        finding.score = float(head("support").chances([features])[0]) if english else 1 - features["uncited"]
    return finding


def examine_translation(sentence: str, transcript: Transcript, cited: Sequence[int]) -> Finding:
    """A sentence in another language shares no words with its evidence, so its writer's citations must do."""
    claim = Claim.of(sentence, transcript, english=False)
    holding = [index for index in cited if len(claim.missing(transcript, [index])) < len(claim.facts)]
    evidence = list(dict.fromkeys([*holding, *cited]))[:MAX_EVIDENCE]
    return Finding(transcript, claim, evidence, claim.missing(transcript, evidence))


def model_opinions(model: Model, findings: Sequence[Finding]) -> list[float]:
    """The model reads each sentence beside its context, and gives the log odds that it is supported."""
    stand_ins = cache(StandIns)
    questions = []
    for finding in findings:
        swap = stand_ins(finding.transcript)
        passage = swap.passage(context(finding.claim, finding.transcript, finding.evidence))
        questions.append(prompts.judge(passage, swap.hide(finding.claim.text)))
    return list(map(log_odds, model.chances(questions, prompts.SUPPORTED)))


def second_opinion(model: Model, findings: Sequence[Finding]) -> None:
    """Move each score by the model's opinion."""
    features = map(verdict_features, findings, model_opinions(model, findings))
    for finding, chance in zip(findings, head(f"{model.size}_verdict").chances(features), strict=True):
        finding.score = float(chance)


def verdict_features(finding: Finding, opinion: float) -> Features:
    return {"support": log_odds(finding.score), "opinion": opinion}
