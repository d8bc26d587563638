"""The same meeting with its focus, without it, and with it shuffled: the last two show what focus itself is worth."""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from gistline.dialogue import Dialogue


def without_focus(dialogue: Dialogue) -> Dialogue:
    return replace(dialogue, turns=tuple(replace(turn, focus=()) for turn in dialogue.turns))


def with_shuffled_focus(dialogue: Dialogue, seed: int = 0) -> Dialogue:
    """Each speaker's turns swap their focus, so everyone is watched as much as before, but at the wrong moments."""
    piles = defaultdict(list)
    for turn in dialogue.turns:
        piles[turn.speaker].append(turn.focus)
    rng = random.Random(seed)
    for pile in piles.values():
        rng.shuffle(pile)
    return replace(dialogue, turns=tuple(replace(turn, focus=piles[turn.speaker].pop()) for turn in dialogue.turns))


ARMS: dict[str, Callable[[Dialogue], Dialogue]] = {
    "without focus": without_focus,
    "with focus": lambda dialogue: dialogue,
    "shuffled focus": with_shuffled_focus,
}
