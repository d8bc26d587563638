"""From checked sentences to a summary: no repeats, the length asked for, and the template's order."""

from bisect import bisect_right
from collections import Counter

from gistline.engines.base import Draft
from gistline.evidence.ground import Claim
from gistline.evidence.outcomes import Checked
from gistline.plan.actions import foreign_owner, spoken_owner, written_owner
from gistline.plan.planner import Plan
from gistline.plan.questions import subject
from gistline.summary import ACTION, Point, Topic
from gistline.text.calendar import due_date
from gistline.text.words import is_negated
from gistline.topics.titles import capitalized, keyword_title

_BRIEF_WORDS, _ANSWER_WORDS = 100, 70
_BRIEF_SENTENCES = 3  # for a short conversation


def points(plan: Plan, checked: list[Checked], language: str) -> tuple[Point, ...]:
    """`language` is that of the written sentences."""
    kept = _shortened(plan, _distinct(plan, checked))
    if plan.template.order == "template" and plan.length == "full":
        # Keys that share a heading (as in a SOAP note) keep the template's order within it.
        rank = {key: place for place, key in enumerate(plan.template.keys)}
        kept.sort(key=lambda sentence: rank.get(sentence.key, -1))
    starts = [topic.start for topic in plan.topics]
    return tuple(_point(plan, told, bisect_right(starts, told.evidence[0]) - 1, language) for told in kept)


def topics(plan: Plan, draft: Draft) -> tuple[Topic, ...]:
    """They cover every turn, also those that had nothing to say."""
    transcript = plan.transcript
    starts = [0, *(transcript[topic.start].turn for topic in plan.topics[1:]), len(transcript.dialogue.turns)]
    return tuple(
        Topic(_title(plan, draft, number), starts[number], starts[number + 1] - 1) for number in range(len(plan.topics))
    )


def _title(plan: Plan, draft: Draft, number: int) -> str:
    """A title is checked too: its names and numbers were said and, unless it is translated, one of its words."""
    transcript, topic, written = plan.transcript, plan.topics[number], draft.titles.get(number, "")
    if written and len(written.split()) <= 8:
        claim = Claim.of(written, transcript, english=plan.language == "en" and not draft.language)
        related = [index for index in topic if draft.language or claim.stems & transcript[index].stems]
        if related and not claim.missing(transcript, related):
            return capitalized(written)
    return keyword_title(transcript, topic)


def _distinct(plan: Plan, checked: list[Checked]) -> list[Checked]:
    """Of sentences that say the same, the action stays, or else the written one, or else the fullest."""
    kept: dict[int, Claim] = {}
    claims = [Claim.of(sentence.text, plan.transcript) for sentence in checked]
    ranks = [(told.key != ACTION, told.quoted, -len(claim.stems)) for told, claim in zip(checked, claims, strict=True)]
    for place in sorted(range(len(checked)), key=ranks.__getitem__):
        claim = claims[place]
        if not any(_repeats(claim, other, checked[at].key == checked[place].key) for at, other in kept.items()):
            kept[place] = claim
    return [checked[place] for place in sorted(kept)]


def _repeats(claim: Claim, other: Claim, same_key: bool) -> bool:
    """Under another key, a part of a sentence may be news: the decision that ends a discussion."""
    shared = claim.stems & other.stems
    is_part = same_key and shared == claim.stems and len(shared) > 2
    return (
        (len(shared) >= 0.8 * len(claim.stems | other.stems) or is_part)
        and claim.speakers[:1] == other.speakers[:1]
        and set(claim.facts) <= set(other.facts)
        and is_negated(claim.text) == is_negated(other.text)
    )


def _shortened(plan: Plan, checked: list[Checked]) -> list[Checked]:
    if plan.question:
        return checked if plan.is_short else _most_relevant(plan, plan.question, checked)
    if plan.length == "full":
        return checked
    if plan.is_short and not all(sentence.quoted for sentence in checked):
        return checked[: 1 if plan.length == "line" else _BRIEF_SENTENCES]
    starts = [topic.start for topic in plan.topics]
    taken: Counter[int] = Counter()
    kept: list[Checked] = []
    waiting, room = list(checked), 1 if plan.length == "line" else _BRIEF_WORDS

    def worth(sentence: Checked) -> float:
        weight = plan.weights[sentence.evidence].max() * (0.5 if sentence.quoted else 1)
        return float(sentence.gist + weight / (1 + taken[bisect_right(starts, sentence.evidence[0])]))

    while waiting and room > 0 and not (plan.is_short and len(kept) == _BRIEF_SENTENCES):
        waiting.remove(best := max(waiting, key=worth))
        kept.append(best)
        taken[bisect_right(starts, best.evidence[0])] += 1
        room -= len(best.text.split())
    return [sentence for sentence in checked if sentence in kept]


def _most_relevant(plan: Plan, question: str, checked: list[Checked]) -> list[Checked]:
    """The first sentence is the direct answer, if there is one."""
    transcript = plan.transcript
    asked, people = subject(transcript, question), transcript.cast.mentioned(question)

    def worth(sentence: Checked) -> float:
        claim = Claim.of(sentence.text, transcript)
        near = plan.weights[sentence.evidence].max() / (plan.weights.max() or 1)
        names = bool(set(people) & set(claim.speakers))
        return float(near + transcript.weight(asked & claim.stems) + names + (sentence is checked[0]) - sentence.quoted)

    kept, room = [], _ANSWER_WORDS
    for sentence in sorted(checked, key=worth, reverse=True):
        if room > 0:
            kept.append(sentence)
            room -= len(sentence.text.split())
    return [sentence for sentence in checked if sentence in kept]


def _point(plan: Plan, sentence: Checked, topic: int, language: str) -> Point:
    transcript = plan.transcript
    owner = due = None
    if sentence.key == ACTION and sentence.quoted and plan.language != "en":
        owner = foreign_owner(transcript, sentence.evidence[0])
    elif sentence.key == ACTION and not sentence.quoted and language != "en":
        # With no grammar to go by, the owner is the speaker whose name opens the sentence.
        owner = next((label for match, label in transcript.cast.mentions(sentence.text) if not match.start()), None)
    elif sentence.key == ACTION:
        said = transcript[sentence.evidence[0]]
        owner = (
            spoken_owner(said, transcript.cast) if sentence.quoted else written_owner(sentence.text, transcript.cast)
        )
        due = due_date(sentence.text)
    evidence = transcript.evidence(sentence.evidence)
    return Point(sentence.key, sentence.text, sentence.quoted, topic, owner, due, evidence)
