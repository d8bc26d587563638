"""A title from a topic's own words, for when no writer gives one."""

import re
from collections import Counter

from gistline.text.words import stem, words
from gistline.transcript import Transcript


def keyword_title(transcript: Transcript, topic: range) -> str:
    counts = Counter(
        word
        for index in topic
        for word in transcript[index].words
        if (len(word) > 3 or not word.isascii()) and word.isalpha() and stem(word) in transcript[index].stems
    )
    names = {word for label in transcript.cast.labels for word in words(label)}
    ranked = sorted(
        (word for word in counts if word not in names),
        key=lambda word: -(counts[word] ** 0.7) * transcript.rarity(stem(word)),
    )
    distinct = list({stem(word): word for word in ranked[:8]}.values())
    return capitalized(", ".join(distinct[:3])) or "Conversation"


def capitalized(text: str) -> str:
    """With a capital first letter, unless the first word is spelt like "iPhone" or "spk_0"."""
    return text[0].upper() + text[1:] if re.match(r"[^\W\d_A-Z]+(?![\w@]|\.\w)", text) else text
