"""Step 6: budgeted submodular maximization (Lin and Bilmes, 2010)."""

from collections.abc import Mapping, Sequence

from gistline.engines.corerank.speech import Sentence

# The paper's lambda and r, tuned on AMI's validation meetings. With its larger word vectors, it has 0.7 and 0.5.
_VARIETY = 0.2
_LENGTH_POWER = 1.0


def choose(
    sentences: Sequence[Sentence], ranks: Mapping[str, float], clusters: Mapping[str, int], budget: int
) -> list[Sentence]:
    """Greedily, passing over what does not fit. The best single sentence wins if it is worth more, or nothing fits."""
    total, cluster_count = sum(ranks.values()) or 1, len(set(clusters.values()))

    def worth(chosen: Sequence[Sentence]) -> float:
        """f(S): the CoreRank of its words, and the share of word clusters that it covers."""
        stems = [stem for sentence in chosen for stem in sentence.stems]
        covered = {clusters[stem] for stem in stems if stem in clusters}
        return sum(ranks[stem] for stem in stems) / total + _VARIETY * len(covered) / cluster_count

    chosen: list[Sentence] = []
    waiting = list(sentences)
    while waiting := [sentence for sentence in waiting if len(sentence.words) <= budget]:
        so_far = worth(chosen)
        best = max(waiting, key=lambda one: (worth([*chosen, one]) - so_far) / len(one.words) ** _LENGTH_POWER)
        chosen.append(best)
        waiting.remove(best)
        budget -= len(best.words)
    return max([[sentence] for sentence in sentences] + [chosen], key=worth)
