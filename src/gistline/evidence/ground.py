"""Finding the few utterances behind a sentence."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gistline.evidence.facts import Fact, facts, said
from gistline.heads import Features, head
from gistline.plan.salience import is_question
from gistline.text.words import content_stems, is_negated, word_set, words
from gistline.transcript import Transcript

MAX_EVIDENCE = 6
_CANDIDATES = 40
_THRESHOLD = 0.35
# A summary's own way of speaking, which nobody needs to have said.
_REPORTING = content_stems(
    "said says asked told agreed decided discussed discussion suggested reported mentioned explained team group "
    "meeting conversation talked wants presented thinks thought proposed noted stated denies"
)
_REPLIES = word_set("yes yeah yep no nope ok okay sure fine agreed deal done will")


@dataclass(frozen=True)
class Claim:
    """A sentence, taken apart for comparison with a transcript."""

    text: str
    stems: frozenset[str]
    facts: list[Fact]
    speakers: list[str]  # those that it names, in order

    @classmethod
    def of(cls, text: str, transcript: Transcript, english: bool = True) -> "Claim":
        stems = content_stems(transcript.cast.without_names(text)) - _REPORTING
        # Elsewhere a capital need not mark a name, nor any list of ours a day.
        exact = [fact for fact in facts(text, transcript.cast) if english or fact.kind in ("number", "code")]
        return cls(text, stems, exact, transcript.cast.mentioned(text))

    def missing(self, transcript: Transcript, evidence: Sequence[int]) -> list[Fact]:
        """The facts that the evidence does not hold."""
        if not self.facts:
            return []
        # One line for each run of speech, so that a number split over two cues is whole.
        heard = said(" | ".join(text for _, text in transcript.lines(sorted(evidence))))
        return [fact for fact in self.facts if not heard.has(fact)]


def ground(claim: Claim, transcript: Transcript, hints: Sequence[int] = ()) -> list[int]:
    """Up to six utterances, the most telling first. `hints` are those that the engine wrote from."""
    core = cover(claim, transcript, hints)
    candidates = list(candidate_features(claim, transcript, core, hints))
    chances = head("evidence").chances(features for _, features in candidates)
    ranked = sorted(zip(-chances, (index for index, _ in candidates), strict=True))
    needed = [index for index in core if _is_needed(claim, transcript, core, index)]
    likely = [index for chance, index in ranked if -chance >= _THRESHOLD]
    evidence = list(dict.fromkeys(core[:1] + needed + likely))[:MAX_EVIDENCE]
    return evidence if len(claim.missing(transcript, evidence)) <= len(claim.missing(transcript, core)) else core


def cover(claim: Claim, transcript: Transcript, hints: Sequence[int] = ()) -> list[int]:
    """Greedily, the utterances that hold the claim's facts and most of its words."""
    pool = _pool(claim, transcript, hints)
    holds = {index: {fact for fact in claim.facts if said(transcript[index].text).has(fact)} for index in pool}
    stems, wanted = set(claim.stems), set(claim.facts)
    chosen: list[int] = []

    def gain(index: int) -> float:
        utterance = transcript[index]
        new = transcript.weight(stems & utterance.stems) + 1.5 * len(wanted & holds[index])
        near = max((1 / (1 + abs(index - other)) ** 0.5 for other in chosen), default=0)
        context = transcript.weight(claim.stems & utterance.stems)
        return new and new + near + 0.3 * (context + (utterance.speaker in claim.speakers))

    while pool and len(chosen) < MAX_EVIDENCE:
        if len(chosen) + len(wanted) >= MAX_EVIDENCE:  # the remaining places go to facts
            pool = [index for index in pool if wanted & holds[index]] or pool
        if not gain(best := max(pool, key=gain)):
            break
        chosen.append(best)
        stems -= transcript[best].stems
        wanted -= holds[best]
    return chosen


def candidate_features(
    claim: Claim, transcript: Transcript, core: list[int], hints: Sequence[int] = ()
) -> Iterator[tuple[int, Features]]:
    """The cover, its neighbours and its rivals: a bare "yes" can be evidence, and a shared word may not be."""
    near = {index + step for index in core for step in range(-2, 4)}
    rivals = _pool(claim, transcript, hints)[:8] if core else []
    total = transcript.weight(claim.stems) or 1
    spoken = set(words(claim.text))
    for index in sorted(i for i in {*near, *rivals} if 0 <= i < len(transcript)):
        utterance = transcript[index]
        others = [other for other in core if other != index]
        shared = claim.stems & utterance.stems
        only_here = shared.difference(*(transcript[other].stems for other in others))
        features = {
            f"rank {min(core.index(index), 3) if index in core else None}": 1.0,
            "shared": transcript.weight(shared) / total,
            "only here": transcript.weight(only_here) / total,
            "count": math.log1p(len(shared)),
            "share of it": len(shared) / (len(utterance.stems) + 1),
            "words": len(spoken.intersection(utterance.words)) / (len(utterance.words) + 2),
            "size": math.log(utterance.size) / 2,
            "subject": float([utterance.speaker] == claim.speakers[:1]),
            "named": float(utterance.speaker in claim.speakers),
            "subject absent": float(
                bool(claim.speakers) and all(transcript[o].speaker != claim.speakers[0] for o in others)
            ),
            "question": float(is_question(utterance.text)),
            "reply": float(bool(_REPLIES.intersection(utterance.words[:2]))),
            "negated": float(is_negated(utterance.text)),
            "claim negated": float(is_negated(claim.text)),
            "distance": math.log1p(min((abs(index - other) for other in others), default=0)) / 2,
        }
        for other in others:
            if abs(step := utterance.turn - transcript[other].turn) <= 2:
                features[f"step {step}"] = 1.0
                features[f"step {step} from question"] = float(is_question(transcript[other].text))
        yield index, features


def _pool(claim: Claim, transcript: Transcript, hints: Sequence[int]) -> list[int]:
    """The utterances that may bear on the claim, those that share most with it first."""
    allowed = set(hints)
    shared: Counter[int] = Counter()
    for word in sorted(claim.stems):
        places = (index for index in transcript.places.get(word, ()) if not allowed or index in allowed)
        shared.update(dict.fromkeys(places, transcript.rarity(word)))
    best = [index for index, _ in shared.most_common(_CANDIDATES)]
    # A fact may be spelt another way, and so share no word.
    rest = hints or (
        range(len(transcript)) if len(transcript) < 200 else [i + step for i in best for step in range(-3, 4)]
    )
    return list(dict.fromkeys([*best, *(index for index in rest if claim.facts and 0 <= index < len(transcript))]))


def _is_needed(claim: Claim, transcript: Transcript, core: list[int], index: int) -> bool:
    without = [other for other in core if other != index]
    return len(claim.missing(transcript, without)) > len(claim.missing(transcript, core))
