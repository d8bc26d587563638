"""ROUGE and BLEU, from their standard libraries."""

from collections.abc import Sequence
from functools import partial
from importlib.metadata import version

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics.bleu import BLEU

from gistline.evaluation.scores import RESAMPLES, Score, bootstrap, mean
from gistline.heads import Floats
from gistline.text.sentences import sentences

_ROUGE = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L", "rougeLsum": "ROUGE-Lsum"}
_ORDERS = 4


def signature() -> str:
    return (
        f"rouge-score:{version('rouge-score')},f1,stemmed,mean-of-references"
        f"|sacrebleu:{version('sacrebleu')},corpus,13a,lower-case|bootstrap:{RESAMPLES}"
    )


def overlap_scores(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, Score]:
    pairs = list(zip(outputs, references, strict=True))
    scorer = RougeScorer(list(_ROUGE), use_stemmer=True)
    rouge = [[scorer.score(_by_line(text), _by_line(output)) for text in texts] for output, texts in pairs]
    scores = {
        name: mean([float(np.mean([score[variant].fmeasure for score in example])) for example in rouge])
        for variant, name in _ROUGE.items()
    }
    bleu = BLEU(lowercase=True, effective_order=True)
    counts = [bleu.sentence_score(output, list(texts)) for output, texts in pairs]
    statistics = [[count.sys_len, count.ref_len, *count.counts, *count.totals] for count in counts]
    scores |= {f"BLEU-{n}": bootstrap(statistics, partial(_bleu, n)) for n in range(1, _ORDERS + 1)}
    return scores | {"words": mean([len(output.split()) for output in outputs], scale=1)}


def _by_line(text: str) -> str:
    """ROUGE-Lsum takes lines for sentences; the other variants ignore the breaks."""
    return "\n".join(sentences(text))


def _bleu(order: int, sums: Floats) -> float:
    length, reference_length, *counts = map(int, sums)
    correct, total = counts[:order], counts[_ORDERS : _ORDERS + order]
    return float(BLEU.compute_bleu(correct, total, length, reference_length, max_ngram_order=order).score)
