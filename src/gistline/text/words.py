"""Words, and the stems by which two sentences are compared."""

import re
from functools import lru_cache

import Stemmer

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han have no spaces between words
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])"  # with combining vowel signs
_WORD = re.compile(rf"[{UNSPACED}]+|{_LETTER}+(?:'{_LETTER}+)?")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_NEGATION = re.compile(
    r"(?i)\b(?:no|not|never|none|nope|nah|nothing|nobody|neither|nor|without|cannot|den(?:y|ies|ied)|negative"
    r"|unable|refus\w+|reject\w*|declin\w+|(?:do|does|did|ca|wo|is|was|have|has)nt)\b|n['’]t\b"
)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = word_set("""
    a about actually after again ah all alright also am an and any anything are aren't as at be because been
    being bit both but by can can't could couldn't did didn't do does doesn't doing don't each else even for
    from get gets getting go goes going gonna got had has hasn't have haven't having he he'll he's hello her
    here hers hey hi him his how i i'd i'll i'm i've if im in into is isn't it it'll it's its just kind know
    let let's like lol may maybe me mean might mine more much must my no nor not now of off oh ok okay on or
    other our ours out over please quite really right she she'll she's should so some something sort still
    such sure than thank thanks that that's the their theirs them then there there's these they they'll
    they're they've thing things think this those though to too u uh um up us very wanna was wasn't we we'd
    we'll we're we've well were what what's when where whether which while who whose why will with won't would
    wouldn't yeah yep yes yet you you'd you'll you're you've your yours
""")


def words(text: str) -> list[str]:
    """Lower-case words; in scripts without spaces, overlapping pairs of characters."""
    found: list[str] = _WORD.findall(text.casefold().replace("’", "'"))
    if text.isascii():
        return found
    return [
        piece
        for word in found
        for piece in ([word[i : i + 2] for i in range(max(1, len(word) - 1))] if _UNSPACED.match(word) else [word])
    ]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def content_stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text) if word not in STOP_WORDS)


def is_negated(text: str) -> bool:
    return _NEGATION.search(text) is not None
