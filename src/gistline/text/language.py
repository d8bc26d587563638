"""Which language a conversation is in."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from gistline.text.words import word_set

# Frequent in English, and not in its neighbours (unlike "a", "is", "me", "no", "was", "we" and "will").
_ENGLISH = word_set("""
    about and any are at be been but can can't did does doing don't from get going good got have how i'll i'm
    it it's just know like my need not now out please right see she should some sure thank thanks that that's
    the there they think this up what what's when where who why with would yeah yes you your
""")
_SAMPLE = 2000  # words


def detect_language(words: Sequence[str]) -> str:
    """An ISO 639-1 code. Plain English is settled without the identifier, which takes long to load."""
    sample = [word for word in words[:: len(words) // _SAMPLE + 1] if not word.isdigit()]
    english = sum(word in _ENGLISH for word in sample)
    latin = sum(word[0] < "\u0250" for word in sample)
    if latin >= 0.7 * len(sample) and english >= 0.12 * len(sample):
        return "en"
    if latin < 0.5 * len(sample):
        sample = [word for word in sample if word[0] >= "\u0250"]
    language, confidence = _identifier().classify(" ".join(sample))
    # A few terse words ("Deploy Friday? ok") look like many languages.
    unsure = confidence < 0.9 and all(word.isascii() for word in sample) and (english or len(sample) < 12)
    return "en" if unsure or language == "zxx" else str(language)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
