"""The hierarchical encoder of Liu et al. (2019): tokens within utterances, then utterances within the dialogue."""

from torch import Tensor, nn

from gistline.nets.attention import AttentionPooling
from gistline.nets.base import Settings
from gistline.nets.batching import Ragged, Source
from gistline.nets.transformer import Embedding, Encoder, sinusoids
from gistline.nets.vocabulary import ROLES

PLACES = 30  # K
_FAINT = 0.3  # at first, so that places and roles do not drown the pooled words


def relative_positions(utterances: Ragged) -> Tensor:
    """floor(iK / M) for the i-th of M utterances. Counting from zero keeps it below K."""
    return utterances.position * PLACES // utterances.spread(utterances.lengths)


class DialogueEncoder(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.token_level, self.utterance_level = Encoder(settings), Encoder(settings)
        self.pooling = AttentionPooling(settings.width)
        self.places, self.roles = nn.Embedding(PLACES, settings.width), nn.Embedding(ROLES, settings.width)
        self.norm = nn.LayerNorm(settings.width)
        # Learned, but starting as sinusoids: near places are alike from the first step.
        self.places.weight.data.copy_(_FAINT * sinusoids(PLACES, settings.width))
        nn.init.normal_(self.roles.weight, std=_FAINT)

    def forward(self, source: Source, words: Embedding) -> tuple[Tensor, Tensor]:
        """G (utterances, width) for the Leader, and the token memory m (tokens, width) for the Writer."""
        rows = source.by_utterance
        tokens = self.token_level(words(source.inputs, rows.position), rows)  # x̂
        pooled = self.pooling(tokens, rows)  # ĝ
        placed = pooled + self.places(relative_positions(source.utterances)) + self.roles(source.roles)
        utterances = self.utterance_level(placed, source.utterances)  # g
        return utterances, self.norm(tokens + rows.spread(utterances))  # m_ij = LayerNorm(x̂_ij + g_i)
