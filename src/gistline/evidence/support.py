"""The trained check: does what was said bear a sentence out?"""

import math
from collections.abc import Sequence
from itertools import pairwise

from gistline.evidence.ground import Claim
from gistline.heads import Features
from gistline.plan.revisions import revision_chances
from gistline.plan.salience import is_question
from gistline.text.words import is_negated, word_set, words
from gistline.transcript import Transcript

_CONTEXT = 120  # words
_CONDITIONS = word_set("if unless provided until maybe might may could probably possibly perhaps")
_FIRST_PERSON = word_set("i i'll i'm i've i'd im my me")
_SECOND_PERSON = word_set("you you'll you're you've your u")


def context(claim: Claim, transcript: Transcript, evidence: Sequence[int]) -> list[int]:
    """The evidence, the replies to it and later talk of the same things, where a correction would be."""
    first = min(evidence)
    later = {index for word in claim.stems for index in transcript.places.get(word, ())[-5:] if index > first}
    near = {index + step for index in evidence for step in range(-3, 7)}

    def priority(index: int) -> tuple[float, int]:
        distance = min(index - other if index >= other else 1.5 * (other - index) for other in evidence)
        return distance / (1 + 3 * transcript.weight(claim.stems & transcript[index].stems)), index

    chosen, room = [], _CONTEXT
    for index in sorted((i for i in later | near if 0 <= i < len(transcript)), key=priority):
        if index in evidence or transcript[index].size <= room:
            chosen.append(index)
            room -= transcript[index].size
    return sorted(chosen)


def support_features(claim: Claim, transcript: Transcript, evidence: Sequence[int]) -> Features:
    cited = [transcript[index] for index in evidence]
    anchor = cited[0]
    around = context(claim, transcript, evidence)
    total = transcript.weight(claim.stems) or 1
    unsaid = [word for word in claim.stems if word not in transcript.places]
    uncited = claim.stems.difference(*(utterance.stems for utterance in cited))
    spoken = words(claim.text)
    pairs = {pair for index in around for pair in pairwise(transcript[index].words)}
    later = [i for i in around if transcript[i].turn > anchor.turn and i not in evidence]
    features = {
        "size": math.log1p(len(claim.stems)),
        "unsaid": len(unsaid) / (len(claim.stems) + 1),
        "unsaid count": math.log1p(len(unsaid)),
        "uncited": transcript.weight(uncited) / total,
        "anchor": transcript.weight(claim.stems & anchor.stems) / total,
        "anchor used": len(claim.stems & anchor.stems) / (len(anchor.stems) + 1),
        "pairs": sum(pair in pairs for pair in pairwise(spoken)) / len(spoken or " "),
        "pieces": len(evidence) / 3,
        "spread": math.log1p(min(max(evidence) - min(evidence), 20)) / 2,
        "question": float(is_question(anchor.text)),
        "facts": math.log1p(len(claim.facts)),
        "revised": float(max(revision_chances(transcript, later), default=0)),
        "refused": float(any(is_negated(transcript[index].text) for index in later[:2])),
        f"negated {is_negated(claim.text)} {is_negated(anchor.text)}": 1.0,
        f"any negated {is_negated(claim.text)} {any(is_negated(u.text) for u in cited)}": 1.0,
        f"condition {not _CONDITIONS.isdisjoint(spoken)} {not _CONDITIONS.isdisjoint(anchor.words)}": 1.0,
    }
    if claim.speakers:
        own = anchor.speaker == claim.speakers[0]
        features[f"own {own} I"] = float(not _FIRST_PERSON.isdisjoint(anchor.words))
        features[f"own {own} you"] = float(not _SECOND_PERSON.isdisjoint(anchor.words))
        features[f"own {own}"] = 1.0
        features["subject silent"] = float(all(u.speaker != claim.speakers[0] for u in cited))
        features["subject named"] = float(any(claim.speakers[0] in transcript.cast.mentioned(u.text) for u in cited))
    return features
