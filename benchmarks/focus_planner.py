"""Whether visual focus helps the default planner to pick the turns of AMI's extractive summaries.

python benchmarks/focus_planner.py CORPORA    (which holds ami/, qmsum/, mts_dialog/ and aci_bench/)

The planner is refitted without the 14 meetings that have focus labels. Each of those is then scored with the weight
of gaze that the other 13 give.
"""

import argparse
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from gistline.evaluation.ablation import ARMS
from gistline.evaluation.corpora import load_corpus
from gistline.evaluation.example import Example
from gistline.evaluation.scores import Score, mean
from gistline.focus.weight import excess, watched
from gistline.heads import Floats, Head
from gistline.plan.salience import utterance_features
from gistline.plan.windows import USUAL, select
from gistline.training.heads import fit_heads
from gistline.training.sources import Sources
from gistline.transcript import Transcript

MEASURES = ("average precision", "F1 of the turns read")


class WithoutFocusMeetings(Sources):
    @cached_property
    def all_ami(self) -> list[Example]:
        return load_corpus("ami", self.corpora / "ami", "train")

    @cached_property
    def ami(self) -> list[Example]:
        return [meeting for meeting in self.all_ami if not meeting.dialogue.attention]


@dataclass
class Meeting:
    transcript: Transcript
    chances: Floats  # by utterance, before gaze
    extract: Floats  # by turn, whether the extractive summary has it

    def by_turn(self, weights: Floats) -> Floats:
        best = np.full(len(self.extract), 1e-4)
        np.maximum.at(best, [utterance.turn for utterance in self.transcript.utterances], weights)
        return best

    def features(self) -> Floats:
        """Long turns are both watched and picked more often. Length is here so that gaze gets no credit for it."""
        chances, dialogue = self.by_turn(self.chances), self.transcript.dialogue
        lengths = np.log1p([len(turn.text.split()) for turn in dialogue.turns])
        return np.column_stack(
            [np.log(chances / (1 - chances)), excess([turn.attention for turn in dialogue.turns]), lengths]
        )

    def scores(self, weight: float) -> tuple[float, float]:
        weights = watched(self.chances, self.transcript, weight)
        chosen = select(self.transcript, weights, USUAL.budget(self.transcript.size))
        read = sorted({self.transcript[index].turn for index in chosen})
        f1 = 2 * self.extract[read].sum() / (len(read) + self.extract.sum())
        return average_precision_score(self.extract, self.by_turn(weights)), f1


def gaze_weight(rows: list[tuple[Floats, Floats]]) -> float:
    """In the planner's own log odds, and never below zero."""
    features, labels = (np.concatenate(part) for part in zip(*rows, strict=True))
    planner, gaze, _ = LogisticRegression(C=100).fit(features, labels).coef_[0]
    return max(0.0, float(gaze / planner))


def shown(score: Score, sign: str = "") -> str:
    return f"{score.value:{sign}.1f} ({score.low:{sign}.1f} to {score.high:{sign}.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--runs", type=Path, default=Path("runs/focus-planner"), help="keeps the refitted planner")
    args = parser.parse_args()
    sources = WithoutFocusMeetings(Path(__file__).parent.parent / "data", args.corpora)
    if not (args.runs / "salience.safetensors").exists():
        args.runs.mkdir(parents=True, exist_ok=True)
        fit_heads(sources, args.runs, ["salience"])
    salience = Head.load(args.runs / "salience.safetensors")

    arms: dict[str, list[Meeting]] = {name: [] for name in ARMS}
    for example in sources.all_ami + load_corpus("ami", args.corpora / "ami", "validation"):
        if example.dialogue.attention:
            transcript = Transcript(example.dialogue)
            chances = salience.chances(utterance_features(transcript, range(len(transcript))))
            extract = np.isin(range(len(example.dialogue.turns)), example.extract)
            for name, change in ARMS.items():
                arms[name].append(Meeting(Transcript(change(example.dialogue)), chances, extract))

    results = {}
    for name, meetings in arms.items():
        rows = [(meeting.features(), meeting.extract) for meeting in meetings]
        weights = [gaze_weight(rows[:fold] + rows[fold + 1 :]) for fold in range(len(rows))]
        results[name] = np.array(list(map(Meeting.scores, meetings, weights)))
        print(f"{name}: weight {gaze_weight(rows):.2f} ({min(weights):.2f} to {max(weights):.2f} by fold)")
        for measure, scores, plain in zip(MEASURES, results[name].T, results["without focus"].T, strict=True):
            print(f"  {measure:<22}{shown(mean(scores))}   gain {shown(mean(scores - plain), '+')}")


if __name__ == "__main__":
    main()
