"""Whether visual focus helps TopicSeg+VFOA, by cross-validation over the 14 AMI meetings that have focus labels.

    python benchmarks/topicseg_focus.py AMI --minutes 30 --steps 60

One TopicSeg is trained without the 14. For each of their seven teams, it is tuned on the other teams' meetings and
scored on that team's: without focus, with it, and with it shuffled. The same command resumes.
"""

import argparse
import json
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from rouge_score.rouge_scorer import RougeScorer

from gistline.evaluation.ablation import ARMS
from gistline.evaluation.corpora import load_corpus
from gistline.evaluation.example import Example
from gistline.evaluation.scores import mean
from gistline.nets import recipe_of
from gistline.nets.base import LIKELIHOOD
from gistline.nets.samples import encode, with_summary
from gistline.training.comparison import kept_net, markdown_table
from gistline.training.own_net import train_net
from gistline.training.runs import write_json
from gistline.training.trainer import Budget

MEASURES = ("R-1", "R-2", "R-L", "Perplexity")
SMALL = recipe_of("topicseg").presets["small"]
TUNING = replace(SMALL, learning_rate=SMALL.learning_rate / 4, warm_up=4)
train = partial(train_net, report=partial(print, file=sys.stderr))


def team_of(meeting: Example) -> str:
    return meeting.dialogue.id[:-1]


def fold_scores(meetings: list[Example], team: str, base: Path, folder: Path, steps: int) -> list[list[float]]:
    """The measures for each of the team's meetings. A budget in steps gives every arm the same tuning."""
    others = [meeting for meeting in meetings if team_of(meeting) != team]
    options = {"budget": Budget(steps=steps), "validation": [], "settings": TUNING, "start": base}
    net = kept_net(folder, partial(train, "topicseg-vfoa", others, **options)).net
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    scores = []
    for meeting in meetings:
        if team_of(meeting) == team:
            (reference,) = meeting.references
            sample = with_summary(encode(meeting.dialogue, net.vocabulary), [(None, reference)], net.vocabulary)
            rouge = scorer.score(reference, net.write([sample])[0].text)
            with torch.no_grad():
                loss = net.validation_loss([replace(sample, topics=meeting.topics)], LIKELIHOOD)
            scores.append([*(100 * score.fmeasure for score in rouge.values()), float(np.exp(loss))])
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ami", type=Path, help="the zip of AMI's manual annotations, or its folder")
    parser.add_argument("--minutes", type=float, default=30, help="of CPU time for the net that all folds start from")
    parser.add_argument("--steps", type=int, default=60, help="of tuning in each of the 21 folds, one meeting a step")
    parser.add_argument("--runs", type=Path, default=Path("runs/topicseg-focus"))
    args = parser.parse_args()
    torch.set_num_threads(1)
    splits = [load_corpus("ami", args.ami, split) for split in ("train", "validation")]
    labelled = [meeting for split in splits for meeting in split if meeting.dialogue.attention]
    training, validation = ([meeting for meeting in split if not meeting.dialogue.attention] for split in splits)
    runs = args.runs / f"{args.minutes:g}-minutes"
    budget = Budget(args.minutes, clock=time.process_time)
    kept_net(runs / "base", partial(train, "topicseg", training, budget=budget, validation=validation))

    results = {}
    for arm, change in ARMS.items():
        meetings = [replace(meeting, dialogue=change(meeting.dialogue)) for meeting in labelled]
        scores = []
        for team in sorted(set(map(team_of, meetings))):
            folder = runs / f"{args.steps}-steps" / f"{arm.split()[0]}-{team}"
            if not (kept := folder.with_suffix(".json")).exists():
                write_json(
                    kept, {"format": 1, "scores": fold_scores(meetings, team, runs / "base", folder, args.steps)}
                )
            scores += json.loads(kept.read_bytes())["scores"]
        results[arm] = np.array(scores)
    for other in ("without focus", "shuffled focus"):
        results[f"with focus, less {other}"] = results["with focus"] - results[other]
    rows = {
        name.capitalize(): {measure: mean(column, scale=1) for measure, column in zip(MEASURES, scores.T, strict=True)}
        for name, scores in results.items()
    }
    print(markdown_table(rows, list(MEASURES)))


if __name__ == "__main__":
    main()
