"""Scores for what a summary has beside its text: topics, key points, evidence and actions."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from nltk.metrics.segmentation import pk, windowdiff
from rouge_score.rouge_scorer import RougeScorer

from gistline.evaluation.example import Example, Trap
from gistline.evaluation.scores import Score, mean, ratio
from gistline.summary import ACTION, Summary
from gistline.templates import built_in
from gistline.text.words import content_stems

Scored = Sequence[tuple[Example, Summary]]


def structure_scores(scored: Scored) -> dict[str, Score]:
    """Whichever scores the corpus has labels for."""
    quoted = [(sum(point.quoted for point in summary.points), len(summary.points)) for _, summary in scored]
    return {"quoted %": ratio(quoted)} | _topics(scored) | _key_points(scored) | _evidence(scored) | _traps(scored)


def boundary_errors(reference: Collection[int], predicted: Collection[int], turns: int) -> tuple[float, float]:
    """Pk and WindowDiff for topics that start at these turns. The window is half a mean true topic."""
    truth, guess = ("".join("01"[turn in starts] for turn in range(1, turns)) for starts in (reference, predicted))
    window = max(1, round(turns / len({0, *reference}) / 2))
    return pk(truth, guess, window), windowdiff(truth, guess, window)


def _topics(scored: Scored) -> dict[str, Score]:
    errors: dict[str, list[tuple[float, float]]] = {}
    for example, summary in scored:
        if len(example.topics) > 1:
            turns, count = summary.turns.total, len(summary.topics)
            for name, starts in (
                ("", [topic.first_turn for topic in summary.topics]),
                (", equal spacing", [turns * number // count for number in range(count)]),
                (", no boundaries", []),
            ):
                errors.setdefault(name, []).append(boundary_errors(example.topics, starts, turns))
    return {
        metric + name: mean([pair[column] for pair in pairs], scale=1)
        for name, pairs in errors.items()
        for column, metric in enumerate(("Pk", "WindowDiff"))
    }


def sequence_scores(reference: Sequence[str], predicted: Sequence[str]) -> tuple[float, float]:
    """Recall (integrality) and ROUGE-L (logicality) of a key point sequence, equal neighbours merged."""
    truth, guess = ([key.replace("_", "") for key, _ in groupby(keys)] for keys in (reference, predicted))
    recall = (Counter(truth) & Counter(guess)).total() / len(truth)
    return recall, RougeScorer(["rougeL"]).score(" ".join(truth), " ".join(guess))["rougeL"].fmeasure


def _key_points(scored: Scored) -> dict[str, Score]:
    pairs = [
        sequence_scores(
            _in_template_order([point.key for point in example.points], example.kind),
            [point.key for point in summary.points],
        )
        for example, summary in scored
        if example.points
    ]
    names = ("key point recall", "key point ROUGE-L")
    return {name: mean([pair[column] for pair in pairs]) for column, name in enumerate(names) if pairs}


def _in_template_order(keys: list[str], kind: str) -> list[str]:
    template = built_in(kind)
    return sorted(keys, key=template.keys.index) if template.order == "template" else keys


def _evidence(scored: Scored) -> dict[str, Score]:
    counts = [[*map(sum, zip(*rows, strict=True))] for pair in scored if (rows := list(_matched_evidence(*pair)))]
    if not counts:
        return {}
    return {
        "evidence precision": ratio([(right, cited) for right, cited, _ in counts]),
        "evidence recall": ratio([(right, labelled) for right, _, labelled in counts]),
    }


def _matched_evidence(example: Example, summary: Summary) -> Iterator[tuple[int, int, int]]:
    """(right, cited, labelled) turns, for each sentence that shares a third of its words with a labelled one."""
    labelled = [(content_stems(point.text), set(point.evidence)) for point in example.points if point.evidence]
    for point in summary.points if labelled else ():
        stems = content_stems(point.text)
        other, turns = max(labelled, key=lambda label: len(stems & label[0]) / (len(stems | label[0]) or 1))
        if 3 * len(stems & other) >= len(stems):
            cited = {said.turn for said in point.evidence}
            yield len(cited & turns), len(cited), len(turns)


def passes_trap(example: Example, trap: Trap, text: str) -> bool:
    """A copy of the dialogue would match every pattern, so a pass must also be short."""
    spoken = sum(len(f"{turn.speaker}: {turn.text}\n") for turn in example.dialogue.turns) - 1
    return (
        len(text) <= max(0.6 * spoken, 2 * len(example.references[0]))
        and all(re.search(pattern, text, re.IGNORECASE) for pattern in trap.must)
        and not any(re.search(pattern, text, re.IGNORECASE) for pattern in trap.must_not)
    )


def _traps(scored: Scored) -> dict[str, Score]:
    passed, found, stated = [], [], []
    for example, summary in scored:
        if trap := example.trap:
            passed.append(passes_trap(example, trap, summary.text))
            hits = [
                [
                    point.owner == owner and bool(re.search(task, point.text, re.IGNORECASE))
                    for owner, task in trap.actions
                ]
                for point in summary.points
                if point.key == ACTION
            ]
            found.append((sum(map(any, zip(*hits, strict=True))), len(trap.actions)))
            stated.append((sum(map(any, hits)), len(hits)))
    if not passed:
        return {}
    exact = [a == b and c == d for (a, b), (c, d) in zip(found, stated, strict=True)]
    return {
        "traps passed %": mean(passed),
        "action recall": ratio(found),
        "action precision": ratio(stated),
        "all actions right %": mean(exact),
    }
