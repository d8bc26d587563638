"""Right and wrong sentences about a dialogue, for the checker to learn from."""

import random
import re
from collections.abc import Iterator

from gistline.evaluation.example import Example
from gistline.text.sentences import sentences
from gistline.text.words import STOP_WORDS, stem
from gistline.transcript import Transcript

_OPPOSITES = [
    pair.split("/")
    for pair in re.split(
        r",\s*",
        """will not/will, won't/will, is not/is, isn't/is, was not/was, cannot/can, can't/can, has no/has,
        has not/has, are not/are, doesn't want/wants, does not have/has, before/after, more/less, agreed/refused,
        accepted/rejected, denies/reports, with/without, left/right, early/late, higher/lower, likes/dislikes,
        buy/sell, lend/borrow, start/stop, better/worse, increase/decrease, cheaper/dearer, new/old, open/closed,
        good/bad, first/last, failed/worked, happy/unhappy, normal/abnormal, morning/evening, lost/found""",
    )
]


def judged_sentences(example: Example, transcript: Transcript, rng: random.Random) -> Iterator[tuple[str, bool]]:
    """About as many wrong sentences as right ones."""
    right = [point.text for point in example.points] + sentences(example.references[0])
    yield from with_corruptions(right, transcript, rng)
    yield from ((sentence, False) for sentence in example.wrong)


def with_corruptions(right: list[str], transcript: Transcript, rng: random.Random) -> Iterator[tuple[str, bool]]:
    for sentence in right:
        yield sentence, True
        corrupt = rng.choice([_swap_speakers, _swap_speakers, _reverse, _swap_word])
        if (wrong := corrupt(sentence, transcript, rng)) != sentence:
            yield wrong, False


def _swap_speakers(sentence: str, transcript: Transcript, rng: random.Random) -> str:
    cast = transcript.cast
    mentions = [(match, label) for match, label in cast.mentions(sentence) if label]
    # "Ana and Raj" means the same either way round.
    if not mentions or len(cast.labels) < 2 or re.match(r",| and ", sentence[mentions[0][0].end() :]):
        return sentence
    one = mentions[0][1]
    return cast.swapped(sentence, one, rng.choice([label for label in cast.labels if label != one]))


def _reverse(sentence: str, transcript: Transcript, rng: random.Random) -> str:
    options = []
    for pair in _OPPOSITES:
        for old, new in (pair, pair[::-1]):
            if (changed := re.sub(rf"\b{old}\b(?! no|')", new, sentence, count=1)) != sentence:
                options.append(changed)
                break
    return rng.choice(options or [sentence])


def _swap_word(sentence: str, transcript: Transcript, rng: random.Random) -> str:
    """Put another thing or value from the dialogue in place of one: a mixed-up or superseded fact."""
    pattern = rng.choice([r"\b\d[\d:.,]*\d\b|\b\d\b", r"\b[A-Z][a-z]+day\b", *[r"(?<=\bthe )[a-z]{4,}\b"] * 2])
    here = [match for match in re.finditer(pattern, sentence) if stem(match[0].lower()) in transcript.places]
    others = [
        word
        for utterance in transcript.utterances
        for word in re.findall(pattern, utterance.text)
        if word not in sentence and word not in STOP_WORDS
    ]
    if not here or not others:
        return sentence
    match = rng.choice(here)
    return sentence[: match.start()] + str(rng.choice(others)) + sentence[match.end() :]
