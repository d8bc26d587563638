"""From examples to what a net may be taught: masked text, cut into key points where the net plans them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gistline.dialogue import Dialogue, Turn
from gistline.errors import InputError
from gistline.evaluation.example import Example
from gistline.files import replacing
from gistline.nets.base import Recipe
from gistline.nets.key_points import SUPPORT_RULES, Rule, Rules, key_of, load_rules
from gistline.nets.samples import Spoken, spoken
from gistline.nets.tokens import tokenize
from gistline.nets.vocabulary import Vocabulary, usual_roles, usual_words
from gistline.selection import Selection
from gistline.text.sentences import sentences

UNMATCHED_FILE = "unmatched.txt"
_LONGEST_SUMMARY = 3000  # tokens


class Labelled(NamedTuple):
    dialogue: Dialogue
    spoken: Spoken
    summaries: list[Sequence[tuple[str | None, str]]]  # for each reference, (key point, sub-summary)
    by_rules: bool
    topics: Mapping[int, str]


def masked(text: str) -> str:
    """A card number must not end up in the weights."""
    return Selection().apply(Dialogue((Turn(None, text),))).turns[0].text


def choose_rules(examples: Sequence[Example], rules: Rules | None, plans: bool) -> Rules:
    """The given or the built-in rules, with any further key point that the examples name."""
    named = {key_of(point.key): point.key for example in examples for point in example.points} if plans else {}
    if rules is None and named and all(example.points for example in examples):
        return Rules(points=tuple(_rule(label) for _, label in sorted(named.items())))
    rules = rules or load_rules(SUPPORT_RULES)
    further = (_rule(label) for key, label in sorted(named.items()) if key not in rules.keys)
    return Rules(points=(*further, *rules.points), opening=rules.opening)


def labelled(example: Example, recipe: Recipe, rules: Rules | None) -> Labelled:
    dialogue = Selection().apply(example.dialogue)
    said = spoken(dialogue)
    if not 0 < (size := sum(len(tokens) for _, tokens in said)) <= recipe.longest:
        raise InputError(
            f"{dialogue.id}: the dialogue has {size:,} words and marks outside private turns, "
            f"and {recipe.title} reads 1 to {recipe.longest:,}. Remove it."
        )
    if not all(0 < len(tokenize(reference)) <= _LONGEST_SUMMARY for reference in example.references):
        raise InputError(f"{dialogue.id}: a summary must have 1 to {_LONGEST_SUMMARY:,} words and marks. Remove it.")
    summaries: list[Sequence[tuple[str | None, str]]]
    if not (rules and recipe.plans):
        summaries = [[(None, masked(reference))] for reference in example.references]
    elif example.points:
        summaries = [[(key_of(point.key), masked(point.text)) for point in example.points]]
    else:
        summaries = [rules.parts(masked(reference)) for reference in example.references]
    return Labelled(dialogue, said, summaries, not example.points, example.topics)


def vocabulary_of(examples: Sequence[Labelled], size: int, keys: tuple[str, ...]) -> Vocabulary:
    texts = (
        (
            [word for _, tokens in example.spoken for word in tokens],
            [word for summary in example.summaries for _, text in summary for word in tokenize(text)],
        )
        for example in examples
    )
    return Vocabulary(usual_words(texts, size), usual_roles([example.dialogue for example in examples]), keys)


def report_labels(examples: Sequence[Labelled], rules: Rules, folder: Path, report: Callable[[str], None]) -> None:
    """Tell how often each key point occurs, and list the sentences that no rule matched, the commonest first."""
    keys = Counter(key for example in examples for summary in example.summaries for key, _ in summary)
    report("Key points: " + ", ".join(f"{key} {keys[key]:,}" for key in sorted(rules.keys, key=lambda k: -keys[k])))
    parts = (text for example in examples if example.by_rules for summary in example.summaries for _, text in summary)
    if ruled := [sentence for text in parts for sentence in sentences(text)]:
        unmatched = Counter(sentence for sentence in ruled if not rules.match(sentence))
        report(f"The rules match {len(ruled) - unmatched.total():,} of {len(ruled):,} summary sentences.")
        if unmatched:
            with replacing(folder / UNMATCHED_FILE) as draft:
                draft.write_text("".join(f"{count}\t{text}\n" for text, count in unmatched.most_common()), "utf-8")
            report(f"The others take the key point before them, and are listed in {folder / UNMATCHED_FILE}.")


def _rule(label: str) -> Rule:
    return Rule(key=label, heading="" if label == key_of(label) else label.strip())
