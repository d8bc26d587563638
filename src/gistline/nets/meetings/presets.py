"""The meeting nets' sizes. The paper's own were not at hand, so "paper" has those usual for its time."""

from dataclasses import dataclass

from gistline.nets.base import Settings
from gistline.nets.search import Search


@dataclass(frozen=True, kw_only=True)
class MeetingSettings(Settings):
    """`width` is the decoder's."""

    embedding: int
    encoder: int  # in each direction
    attention: int  # a step costs this times the meeting's words times the summary's
    stop_on_rouge: bool = False  # rather than on the validation loss, which costs far less


WRITE_FIRST = 2.0  # p_gen's first bias: a net that starts out copying may never learn to write
_SUMMARY = Search(beam=4, shortest=300, longest=400, block_trigrams=True)
PRESETS = {
    "small": MeetingSettings(
        width=128,
        embedding=64,
        encoder=32,
        attention=8,
        vocabulary=2500,
        dropout=0.2,
        batch=1,
        learning_rate=8e-3,
        warm_up=20,
        search=_SUMMARY,
    ),
    "paper": MeetingSettings(
        width=256,
        embedding=128,
        encoder=256,
        attention=256,
        vocabulary=50_000,
        dropout=0.3,
        batch=1,
        learning_rate=1e-3,
        stop_on_rouge=True,
        search=_SUMMARY,
    ),
}
