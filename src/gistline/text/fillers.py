"""Speech without its hesitations. Models read this; evidence always shows the original."""

import re

_MARKS = re.compile(r"\{\w+\}|\[(?i:inaudible|crosstalk|laugh\w*|noise|music)\]")
# Case matters: "ER" is a ward, and "5 mm" a length.
_HESITATION = re.compile(
    r"(?<![\w'’-])(?:[Uu]h-huh|[Mm]m-hmm|[Uu]+[hm]+|[Ee]rm|[Hh]m+|(?<!\d )(?:Mm+|mm(?= ?[,.])))(?![\w'’-]) ?[,.]?"
)
_ASIDE = re.compile(r"(?i)(?:^|(?<=,)) ?(?:you know|i mean|like|well) ?,")
# Only function words: a repeated digit or name may be meant.
_STUTTER = re.compile(
    r"(?i)\b(i|we|you|it|it's|the|a|and|to|of|in|is|if|so|but|they|this|that's|what|yeah|okay)(?: ?,? \1\b(?!['’]))+"
)
_DETACHED = re.compile(r" (?=[,.?!;](?:\s|$)|n't\b|'(?:s|re|m|ll|ve|d)\b)|(?<=\b(?:gon|wan)) (?=na\b)")
_COMMAS = re.compile(r"^[,.\s]+(?!\d)|,(?=[,.?!])")


def without_fillers(text: str) -> str:
    text = _ASIDE.sub(" ", _HESITATION.sub(" ", _MARKS.sub(" ", text)))
    text = _STUTTER.sub(r"\1", " ".join(text.split()))
    return _COMMAS.sub("", _DETACHED.sub("", text)).strip()
