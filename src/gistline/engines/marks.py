"""The writer's marks on tokens, gathered for the utterances that it read."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from gistline.engines.stand_ins import StandIns
from gistline.runtime.marks import OVERTURNED, WANTED, Mark
from gistline.runtime.model import MarkedReply
from gistline.text.words import content_stems
from gistline.transcript import Transcript


def read_marks(
    reply: MarkedReply, sources: Sequence[int], transcript: Transcript, stand_ins: StandIns
) -> dict[int, Mark]:
    """There are none if the adapter was not trained to give them."""
    if not reply.marks.size:
        return {}
    chances = 1 / (1 + np.exp(-reply.marks))
    found = reply.source.words_of(stand_ins.hide(transcript[index].text) for index in sources)
    return {
        index: Mark(
            fmean([chances[tokens, OVERTURNED].mean() for _, tokens in words] or [0]),
            {
                stem: float(chances[tokens, WANTED].mean())
                for word, tokens in words
                for stem in content_stems(stand_ins.restore(word))
            },
        )
        for index, words in zip(sources, found, strict=True)
    }
