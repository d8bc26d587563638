"""The sizes that Leader-Writer and its baselines share."""

from gistline.nets.base import Settings
from gistline.nets.search import Search

_WHOLE_SUMMARY = Search(beam=4, longest=200)

SMALL = Settings(width=64, vocabulary=2000, heads=4, word_dropout=0.1, learning_rate=5e-3, search=_WHOLE_SUMMARY)
# The paper gives its vocabulary and its parameter counts; the rest is chosen to meet them.
PAPER = Settings(
    width=256,
    vocabulary=23_950,
    layers=3,
    heads=8,
    dropout=0.1,
    batch=32,
    learning_rate=5e-4,
    warm_up=200,
    search=_WHOLE_SUMMARY,
)
