"""Bounds on a prompt's tokens, whatever the server's tokenizer."""

import re

from gistline.text.words import UNSPACED

# Together they fit the smallest usual context: Ollama's was 2,048 tokens, and it drops the excess without a word.
PROMPT_TOKENS = 1536
REPLY_TOKENS = 512

_LETTERS = re.compile("[A-Za-z]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SMALLEST_CONTEXT = 200


def most_tokens(text: str, language: str) -> int:
    """As if the tokenizer knew little but English, and spelt out digits and other scripts."""
    sizes = map(len, _LETTERS.findall(text))
    spelt = sum(max(1, size / 2.5 - 1 if language == "en" else size / 2) for size in sizes)
    others = _LETTERS.sub("", text).replace(" ", "")
    return round(spelt) + len(others.encode())


def is_too_few(prompt: str, counted: int) -> bool:
    """Whether no tokenizer could have made so few tokens of it. A tiny count is a placeholder."""
    return _SMALLEST_CONTEXT <= counted < len(prompt.split()) + len(_UNSPACED.findall(prompt)) / 4


def fills_a_context(counted: int) -> bool:
    """Ollama cuts a prompt to its context, or to half of it and two tokens."""
    return any(-1 <= counted - 2**power <= 2 for power in range(8, 13))
