"""CoreRank (Shang et al., ACL 2018): unsupervised summaries, fused from the meeting's own words.

The paper's tagger, WordNet, word2vec and language model are large downloads. In their place, words merge only when
they are equal, verbs are told by their context, and word vectors and trigrams are learned from the meeting itself.
"""

from collections import defaultdict
from collections.abc import Sequence

from gistline.engines.base import Draft, DraftPoint
from gistline.engines.corerank.compression import Compressor
from gistline.engines.corerank.cores import core_rank, tw_idf
from gistline.engines.corerank.speech import Sentence, cleaned
from gistline.engines.corerank.submodular import choose
from gistline.engines.corerank.vectors import Space, clusters
from gistline.engines.quote import QuoteEngine
from gistline.plan.planner import Plan
from gistline.plan.salience import key_chances

# The paper's values for AMI.
_COMMUNITIES = 50
_WORD_CLUSTERS = 60
_MEETING_WINDOW = 12
_BUDGETS = {"line": 0, "brief": 100, "full": 350}  # words


class CoreRankEngine:
    name = "corerank"

    def can_write(self, language: str) -> bool:
        return language == "en"

    def draft(self, plans: Sequence[Plan]) -> list[Draft]:
        """The method has no place for a question, so one is answered by quotation."""
        return [QuoteEngine().draft([plan])[0] if plan.question else Draft(_points(plan)) for plan in plans]


def _points(plan: Plan) -> list[DraftPoint]:
    if not (spoken := cleaned(plan.transcript)):
        return []
    points = []
    for sentence in summarize(spoken, min(_BUDGETS[plan.length], plan.transcript.size // 2)):
        chances = key_chances(plan.transcript, list(sentence.sources[:1]), plan.template)[0]
        if chances.any():
            points.append(DraftPoint(plan.template.keys[int(chances.argmax())], sentence.text, sentence.sources))
    return points


def summarize(spoken: Sequence[Sentence], budget: int) -> list[Sentence]:
    """One sentence for each community of utterances, then the best of those within the budget, in meeting order."""
    space = Space([sentence.stems for sentence in spoken])
    communities = defaultdict(list)
    for sentence, label in zip(spoken, clusters(space.documents, _COMMUNITIES), strict=True):
        communities[label].append(sentence)
    importance = tw_idf([[sentence.stems for sentence in community] for community in communities.values()])
    compressor = Compressor(spoken, space)
    fused = list(map(compressor.compress, communities.values(), importance))
    ranks = core_rank([[stem for sentence in spoken for stem in sentence.stems]], _MEETING_WINDOW)
    chosen = choose(fused, ranks, space.word_clusters(ranks, _WORD_CLUSTERS), budget)
    return sorted(chosen, key=lambda sentence: sentence.sources[0])
