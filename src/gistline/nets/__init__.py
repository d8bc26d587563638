"""The papers' networks, in PyTorch. A new one is a `Recipe` and a row in `NETS`."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gistline.nets.base import Recipe

# Named and not imported, so that listing them does not load PyTorch.
NETS = {
    "seq2seq": "recurrent:SEQ2SEQ",
    "seq2seq-attention": "recurrent:SEQ2SEQ_ATTENTION",
    "transformer": "plain_transformers:FLAT",
    "pointer-generator": "recurrent:POINTER_GENERATOR",
    "hierarchical-transformer": "plain_transformers:HIERARCHICAL",
    "leader-writer-no-pointer": "leader_writer:NO_POINTER",
    "leader-writer-no-rl": "leader_writer:NO_RL",
    "leader-writer": "leader_writer:FULL",
    "pgn": "meetings.pgn:PGN",
    "topicseg": "meetings.topicseg:TOPICSEG",
    "topicseg-vfoa": "meetings.topicseg:VFOA",
    "topicseg-vfoa-literal": "meetings.topicseg:LITERAL",
}


def recipe_of(name: str) -> "Recipe":
    recipe: Recipe = resolve_name(f"{__name__}.{NETS[name]}")
    return recipe
