"""Fitting the small classifiers of the segmenter, the planner and the checker."""

import random
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from gistline.dialogue import Dialogue
from gistline.evaluation.example import Example
from gistline.evidence.check import Finding, examine, verdict_features
from gistline.evidence.facts import COMMON_WORDS_FILE, said
from gistline.evidence.ground import Claim, candidate_features, cover, ground
from gistline.evidence.review import draft_features
from gistline.evidence.support import support_features
from gistline.heads import Features, Head, head
from gistline.plan.filing import sentence_features
from gistline.plan.kind import kind_features
from gistline.plan.omissions import omission_features
from gistline.plan.planner import Plan
from gistline.plan.salience import utterance_features
from gistline.templates import built_in
from gistline.text.words import content_stems
from gistline.topics.segment import gap_features, gaps
from gistline.training.corruption import judged_sentences, with_corruptions
from gistline.training.excerpts import Excerpt, LabelledDraft
from gistline.training.sources import Sources
from gistline.training.variation import first_names
from gistline.transcript import Transcript

Labelled = tuple[Features, str | bool]
_CLAUSE_END = re.compile(r",? (?:and|because|but|so|with|after) ")


def fit_heads(sources: Sources, folder: Path, names: Iterable[str] = ()) -> None:
    """Later heads build on earlier ones, so `folder` must be the package's own weights."""
    (folder / COMMON_WORDS_FILE).write_text("\n".join(_common_words(sources)) + "\n", "utf-8")
    # A word that only one corpus uses ("remote") says nothing about other conversations.
    general = Counter(
        word
        for example in sources.authored
        for word in {w for u in Transcript(example.dialogue).utterances for w in u.words}
    )
    for name in names or HEADS:
        examples, strength = HEADS[name]
        labelled = list(examples(sources))
        if name in ("salience", "boundary"):
            labelled = [(_only_general(features, general), label) for features, label in labelled]
        fit(labelled, strength).save(folder / f"{name}.safetensors")
        head.cache_clear()


def fit(labelled: list[Labelled], strength: float | None) -> Head:
    """A logistic regression of that inverse regularization strength, or without one a small network."""
    counts = Counter(name for features, _ in labelled for name in features)
    least = 3 + len(labelled) // 10_000
    vectorizer = DictVectorizer()
    inputs = vectorizer.fit_transform(
        {n: v for n, v in features.items() if counts[n] >= least} for features, _ in labelled
    )
    labels = [str(label) for _, label in labelled]
    rows = {name: row for row, name in enumerate(vectorizer.feature_names_)}
    if strength is None:
        network = MLPClassifier((32,), alpha=0.01, learning_rate_init=0.003, early_stopping=True, random_state=0)
        network.fit(inputs.toarray(), [label == "True" for label in labels])
        return Head(rows, ["False", "True"], list(zip(network.coefs_, network.intercepts_, strict=True)))
    model = LogisticRegression(C=strength, max_iter=400).fit(inputs, labels)
    return Head(rows, model.classes_.tolist(), [(model.coef_.T, model.intercept_)])


def _only_general(features: Features, general: Counter[str]) -> Features:
    return {
        name: value
        for name, value in features.items()
        if all(word == "^" or general[word] >= 8 for word in name.partition(":")[2].split())
    }


def _common_words(sources: Sources) -> list[str]:
    """Words that are usually in lower case, and so no name at the start of a sentence."""
    examples = sources.authored + sources.ami + sources.qmsum + sources.mts_dialog
    texts = [turn.text for example in examples for turn in example.dialogue.turns]
    texts += [point.text for example in examples + sources.aci_bench for point in example.points]
    counts = Counter(re.findall(r"(?<=[a-z,] )[A-Za-z]{2,}\b", "\n".join(texts)))
    names = {name.lower() for name in first_names(sources.rows)} | {
        "bill",
        "mark",
        "pat",
        "sue",
        "rob",
        "grant",
    }
    return sorted(w for w, n in counts.items() if w.islower() and n > 1 + counts[w.title()] / 2 and w not in names)


def _kinds(sources: Sources) -> Iterator[Labelled]:
    rng = random.Random(0)
    real = sources.ami + sources.qmsum + sources.mts_dialog[::2] + sources.aci_bench
    for example in sources.authored + sources.kinds + sources.foreign + real:
        turns = example.dialogue.turns
        yield kind_features(Transcript(example.dialogue)), example.kind
        # Also with nameless speakers, and for a long one only a stretch of it.
        start = rng.randrange(max(1, len(turns) - 60))
        letters = {label: f"S{number}" for number, label in enumerate(example.dialogue.speakers)}
        nameless = tuple(replace(turn, speaker=letters.get(turn.speaker or "")) for turn in turns[start : start + 60])
        features = kind_features(Transcript(Dialogue(nameless)))
        yield {name: value for name, value in features.items() if not name.startswith("speaker:")}, example.kind


def _boundaries(sources: Sources) -> Iterator[Labelled]:
    rng = random.Random(0)
    for example in sources.authored + sources.ami + sources.qmsum:
        transcript = Transcript(example.dialogue)
        if example.topics and (starts := gaps(transcript)):
            turns = [transcript[gap].turn for gap in starts]
            cuts = {bisect_left(turns, turn) for turn in example.topics if turn}
            # Next to a boundary is nearly right, and teaches nothing as a counter-example.
            vague = {cut + step for cut in cuts for step in (-2, -1, 1, 2)} if len(starts) > 100 else set()
            kept = [p for p in range(len(starts)) if p in cuts or (p not in vague and rng.random() < 0.5)]
            features = gap_features(transcript, [starts[place] for place in kept])
            yield from zip(features, (place in cuts for place in kept), strict=True)


def _best_utterances(example: Example, transcript: Transcript) -> Iterator[tuple[int, str]]:
    """For each point, its key with the one utterance that says most of it."""
    for point in example.points:
        stems = content_stems(point.text)
        pool = transcript.in_turns(point.evidence) or range(len(transcript))
        best = max(pool, key=lambda index: transcript.weight(stems & transcript[index].stems))
        if point.evidence or len(stems & transcript[best].stems) > 1:
            yield best, point.key


def _english(sources: Sources) -> list[Example]:
    return sources.authored + sources.ami + sources.aci_bench


def _salient(examples: list[Example]) -> Iterator[Labelled]:
    for example in examples:
        transcript = Transcript(example.dialogue)
        cited = transcript.in_turns(turn for point in example.points for turn in point.evidence)
        said = frozenset().union(*(content_stems(point.text) for point in example.points))
        chosen = {index for index in cited if said & transcript[index].stems}
        chosen.update(index for index, _ in _best_utterances(example, transcript))
        everything = range(len(transcript))
        yield from zip(utterance_features(transcript, everything), (i in chosen for i in everything), strict=True)


def _keys(examples: list[Example]) -> Iterator[Labelled]:
    for example in examples:
        transcript = Transcript(example.dialogue)
        for index, key in _best_utterances(example, transcript):
            yield next(utterance_features(transcript, [index])), key


def _filed(sources: Sources) -> Iterator[Labelled]:
    written: list[Example | Excerpt] = [*sources.authored, *sources.excerpts]
    for labelled in written:
        yield from ((sentence_features(point.text, labelled.kind), point.key) for point in labelled.points)


def _revising(sources: Sources) -> Iterator[Labelled]:
    for example in sources.authored + sources.ami[::10]:
        transcript = Transcript(example.dialogue)
        revising = {later for later, _ in example.revisions}
        features = utterance_features(transcript, range(len(transcript)))
        yield from zip(features, (utterance.turn in revising for utterance in transcript.utterances), strict=True)


def _omitted(sources: Sources) -> Iterator[Labelled]:
    """Labelled summaries lose a quarter of their points, and the end of another quarter."""
    rng = random.Random(0)
    for example in sources.authored:
        plan = Plan(transcript := Transcript(example.dialogue), built_in(example.kind))
        superseded = {earlier for _, earlier in example.revisions}
        everything = list(range(len(transcript)))
        told = [point.text for point in example.points if rng.random() > 0.25]
        told = [_CLAUSE_END.split(text)[0] if rng.random() < 0.25 else text for text in told]
        needed = {
            index
            for point in example.points
            for index in _supplying(point.text, told, transcript, transcript.in_turns({*point.evidence} - superseded))
        }
        yield from zip(omission_features(plan, told, everything), (i in needed for i in everything), strict=True)


def _supplying(sentence: str, told: list[str], transcript: Transcript, evidence: list[int]) -> list[int]:
    """The evidence that holds most of what `told` lacks of the sentence, if that is more than a word."""
    claim, summary = Claim.of(sentence, transcript), " ".join(told)
    stems = claim.stems - content_stems(summary)
    lacking = [fact for fact in claim.facts if not said(summary).has(fact)]
    gains = {
        index: transcript.weight(stems & transcript[index].stems)
        + 1.5 * sum(map(said(transcript[index].text).has, lacking))
        for index in evidence
    }
    return [index for index, gain in gains.items() if gain >= max(1.4, 0.6 * max(gains.values()))]


def _evidence(sources: Sources) -> Iterator[Labelled]:
    for example in sources.authored:
        transcript = Transcript(example.dialogue)
        for point in example.points:
            claim = Claim.of(point.text, transcript)
            for index, features in candidate_features(claim, transcript, cover(claim, transcript)):
                utterance = transcript[index]
                # Labels name whole turns, of which only a part may bear on the point.
                rest = [i for i in transcript.in_turns([utterance.turn]) if claim.stems & transcript[i].stems]
                yield features, utterance.turn in point.evidence and (index in rest or not rest)


def _support(sources: Sources) -> Iterator[Labelled]:
    rng = random.Random(0)

    def labelled(judged: Iterable[tuple[str, bool]], transcript: Transcript, hints: list[int]) -> Iterator[Labelled]:
        for sentence, right in judged:
            claim = Claim.of(sentence, transcript)
            if (evidence := ground(claim, transcript, hints)) and not claim.missing(transcript, evidence):
                yield support_features(claim, transcript, evidence), right

    for example in sources.authored:
        transcript = Transcript(example.dialogue)
        yield from labelled(judged_sentences(example, transcript, rng), transcript, [])
    for excerpt in sources.excerpts:
        judged = with_corruptions([point.text for point in excerpt.points], excerpt.transcript, rng)
        yield from labelled(judged, excerpt.transcript, excerpt.utterances)


def _exact(drafts: list[LabelledDraft]) -> Iterator[tuple[LabelledDraft, Finding]]:
    findings = ((draft, examine(draft.point.text, draft.transcript, draft.point.sources)) for draft in drafts)
    return ((draft, finding) for draft, finding in findings if finding.is_exact)


def _drafts(drafts: list[LabelledDraft], judged: bool = True) -> Iterator[Labelled]:
    for draft, finding in _exact([draft for draft in drafts if draft.point.doubts]):
        opinion = {"opinion": draft.opinion} if judged else {}
        yield {**draft_features(draft.point, finding), **opinion}, draft.right


def _verdicts(drafts: list[LabelledDraft]) -> Iterator[Labelled]:
    return ((verdict_features(finding, draft.opinion), draft.right) for draft, finding in _exact(drafts))


HEADS: dict[str, tuple[Callable[[Sources], Iterator[Labelled]], float | None]] = {
    "kind": (_kinds, 4.0),
    "boundary": (_boundaries, 0.2),
    "salience": (lambda sources: _salient(_english(sources)), 0.15),
    "key": (lambda sources: _keys(_english(sources)), 1.0),
    "foreign_salience": (lambda sources: _salient(sources.foreign), 0.7),
    "foreign_key": (lambda sources: _keys(sources.foreign), 3.0),
    "filing": (_filed, 5.0),
    "revision": (_revising, 1.0),
    "omission": (_omitted, 1.0),
    "evidence": (_evidence, None),
    "support": (_support, None),
    "draft": (lambda sources: _drafts(sources.drafts, judged=False), 0.3),
    "fast_draft": (lambda sources: _drafts(sources.drafts), 0.3),
    "large_draft": (lambda sources: _drafts(sources.large_drafts), 0.3),
    "fast_verdict": (lambda sources: _verdicts(sources.drafts), 0.3),
    "large_verdict": (lambda sources: _verdicts(sources.large_drafts), 0.3),
}
