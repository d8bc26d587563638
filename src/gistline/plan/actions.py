"""Who an action item belongs to."""

import re

from gistline.evidence.facts import facts
from gistline.heads import head
from gistline.plan.foreign import SURE_ACTION, TAUGHT
from gistline.plan.salience import utterance_features
from gistline.summary import ACTION
from gistline.text.names import Cast
from gistline.text.words import word_set, words
from gistline.transcript import Transcript, Utterance

_SUBJECT = re.compile(r"(?:.*, )??(?:[Tt]he )?([^,]+?)(?:['’]ll| (?:will|is|has|needs|should|must|agreed|can|to))\b")
# In "Ana said the driver will ..." and "Ana asked Raj to ...", the task is not Ana's.
_REPORTED = re.compile(r"^(?:(?!\bwill\b)[^,])+? (?:said|says|asked|told|wants) (?:that )?(?!(?:s?he|they|to)\b)")
_NEXT_TASK = re.compile(r",? and (?=(?:[A-Z]\w+|the \w+) will )")
_CONDITIONS = word_set("if unless once when otherwise")
_UNDERTAKING = word_set("i i'll ill i'm im me")


def tasks(sentence: str) -> list[str]:
    """A sentence for each owner, unless a condition may bind them together."""
    parts = _NEXT_TASK.split(sentence)
    if len(parts) == 1 or any(" will " not in part for part in parts) or _CONDITIONS.intersection(words(sentence)):
        return [sentence]
    return [f"{part[0].upper()}{part[1:].removesuffix('.')}." for part in parts]


def written_owner(sentence: str, cast: Cast) -> str | None:
    """The subject of "Ana will ...": a speaker's label, or another name."""
    if not (subject := _SUBJECT.match(_REPORTED.sub("", sentence))):
        return None
    # In "Ana's brother will ...", it is not Ana who will.
    who = re.split(r"['’]s | and | from | in | at ", subject[1])[0 if "'s " not in subject[1] else -1]
    if speakers := cast.mentioned(who):
        return speakers[0]
    return who if any(fact.kind == "name" for fact in facts(who, cast)) and len(who.split()) <= 3 else None


def spoken_owner(said: Utterance, cast: Cast) -> str | None:
    """For a quotation: whoever it is addressed to, or else the speaker who says "I"."""
    for match, label in cast.mentions(said.text):
        if re.match(r",? (?:can|could|will|would|please|you|is going)\b", said.text[match.end() :]):
            return label
    return said.speaker if _UNDERTAKING.intersection(words(said.text)) else None


def foreign_owner(transcript: Transcript, index: int) -> str | None:
    """For a quotation in another language: its speaker, if it is an undertaking and not, say, a request."""
    if transcript.language not in TAUGHT:
        return None
    keys = head("foreign_key")
    chance = keys.probabilities(utterance_features(transcript, [index]))[0, keys.classes.index(ACTION)]
    return transcript[index].speaker if chance >= SURE_ACTION else None
