"""Bounds on a prompt's tokens, whatever the server's tokenizer."""

import re

from gistline.text.words import UNSPACED

# Together they fit the smallest usual context: Ollama's was 2,048 tokens, and it drops the excess without a word.
PROMPT_TOKENS = 1536
REPLY_TOKENS = 512

_LETTERS = re.compile("[A-Za-z]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SMALLEST_CONTEXT = 200


def most_tokens(text: str) -> int:
    """As if the tokenizer knew little but English, and spelt out digits and other scripts."""
    spelt = sum(max(1, len(word) / 2.5 - 1) for word in _LETTERS.findall(text))
    others = _LETTERS.sub("", text).replace(" ", "")
    return round(spelt) + len(others.encode())


def was_cut(prompt: str, counted: int) -> bool:
    """Whether the server's count of the prompt's tokens shows that it read only a part."""
    if counted < _SMALLEST_CONTEXT:  # a placeholder
        return False
    fewest = len(prompt.split()) + len(_UNSPACED.findall(prompt)) / 4
    # Ollama cuts to its context, or to half of it and two tokens. A prompt of that size by chance is only split.
    fills_context = any(-1 <= counted - 2**power <= 2 for power in range(8, 12))
    return counted < fewest or fills_context
