"""Rivals of a drafted sentence: the same with another value or doer from its context, for the model to choose among."""

import re
from collections.abc import Iterator
from itertools import islice

from gistline.evidence.check import Finding
from gistline.evidence.facts import Fact, facts
from gistline.evidence.support import context
from gistline.text.calendar import MONTHS
from gistline.text.names import is_role, whole_words

_EACH = 2  # values, and doers


def rivals(finding: Finding) -> list[str]:
    """Latest first, because what is said later usually stands."""
    around = context(finding.claim, finding.transcript, finding.evidence)[::-1]
    return [*islice(_other_values(finding, around), _EACH), *islice(_other_doers(finding, around), _EACH)]


def _other_values(finding: Finding, around: list[int]) -> Iterator[str]:
    claim, transcript = finding.claim, finding.transcript
    seen = {fact.value for fact in claim.facts}
    for other in (fact for index in around for fact in facts(transcript[index].text, transcript.cast)):
        for own in claim.facts:
            if other.value not in seen and own.kind != "name" and _is_like(own, other):
                seen.add(other.value)
                around_it = re.split(whole_words([own.text]), claim.text, maxsplit=1, flags=re.IGNORECASE)
                if len(around_it) == 2:  # not so in "8th", whose ending would not fit another number
                    yield other.text.join(around_it)


def _is_like(one: Fact, other: Fact) -> bool:
    if one.kind != other.kind or (one.unit and other.unit and one.unit != other.unit):
        return False
    if one.kind == "day":
        return (one.value[0] in MONTHS) == (other.value[0] in MONTHS)
    return abs(len(one.value[0]) - len(other.value[0])) <= 1


def _other_doers(finding: Finding, around: list[int]) -> Iterator[str]:
    claim, cast = finding.claim, finding.transcript.cast
    if claim.speakers and " will " in claim.text:
        doer = claim.speakers[0]
        for other in dict.fromkeys(finding.transcript[index].speaker for index in around):
            # A role takes an article, and a name none.
            if other and other != doer and is_role(cast.names[other]) == claim.text.startswith("The "):
                yield cast.swapped(claim.text, doer, other)
