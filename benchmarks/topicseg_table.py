"""The table of Li et al. (2019) on AMI's 97/20/20 split, with every net given the same CPU time.

    python benchmarks/topicseg_table.py AMI --minutes 30

Nets and rows are kept under runs/topicseg/, so the same command resumes; delete a row's JSON file to score it again.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean

import torch
from rouge_score.rouge_scorer import RougeScorer

from gistline import Summarizer
from gistline.engines.corerank import CoreRankEngine
from gistline.evaluation import controls
from gistline.evaluation.corpora import ami, load_corpus
from gistline.evaluation.example import Example
from gistline.evaluation.overlap import overlap_scores, signature
from gistline.evaluation.scores import mean
from gistline.evaluation.structure import boundary_errors
from gistline.nets import NETS, recipe_of
from gistline.training.comparison import Row, kept_net, kept_row, markdown_table
from gistline.training.own_net import train_net
from gistline.training.trainer import Budget

MEASURES = {f"R-{n}": f"ROUGE-{n}" for n in "12L"} | {f"B-{n}": f"BLEU-{n}" for n in "1234"}
TABLES = {
    "Against all four sections": [*MEASURES, "Words"],
    "Against the abstract alone": [f"Abstract {name}" for name in MEASURES],
    "Reading, segments and training": [
        "R-1 above other meetings",
        "Pk %",
        "WindowDiff %",
        "Parameters",
        "Steps",
        "CPU s",
    ],
}


class Task:
    def __init__(self, path: Path) -> None:
        self.load = partial(load_corpus, "ami", path)
        self.test = self.load("test")
        self.dialogues = [example.dialogue for example in self.test]

    @cached_property
    def training(self) -> list[Example]:
        return self.load("train")

    @cached_property
    def validation(self) -> list[Example]:
        return self.load("validation")

    def net_row(self, name: str, folder: Path, minutes: float, preset: str) -> Row:
        budget = Budget(minutes, clock=time.process_time)
        options = {"settings": recipe_of(name).presets[preset], "report": partial(print, file=sys.stderr)}
        trained = kept_net(
            folder, partial(train_net, name, self.training, budget=budget, validation=self.validation, **options)
        )
        written, stages = trained.write(self.dialogues), trained.training["stages"]
        return self.row([each.text for each in written], [each.topics for each in written]) | {
            "Parameters": f"{trained.net.size / 1e6:.2f}M",
            "Steps": str(sum(stage["steps"] for stage in stages)),
            "CPU s": f"{sum(stage['seconds'] for stage in stages):.0f}",
        }

    def corerank_row(self) -> Row:
        plans = list(map(Summarizer("meeting", engine="corerank").plan, self.dialogues))
        return self.row([" ".join(point.text for point in draft.points) for draft in CoreRankEngine().draft(plans)])

    def engine_row(self, fast: bool) -> Row:
        """It has no output but the checked one."""
        summaries = Summarizer("meeting", fast=fast).summarize_many(self.dialogues)
        return self.row([each.text for each in summaries], [[t.first_turn for t in each.topics] for each in summaries])

    def control_row(self) -> Row:
        return self.row(controls.nearest_training_summary(self.test, self.training))

    def row(self, texts: Sequence[str], topics: Sequence[Sequence[int]] = ()) -> Row:
        whole = overlap_scores(texts, [example.references for example in self.test])
        abstract = overlap_scores(texts, [[ami.abstract(example)] for example in self.test])
        row: Row = {short: whole[name] for short, name in MEASURES.items()}
        row |= {f"Abstract {short}": abstract[name] for short, name in MEASURES.items()}
        row |= {"Words": f"{whole['words'].value:.0f}", "R-1 above other meetings": mean(self.margins(texts))}
        if any(topics):
            errors = [
                boundary_errors(e.topics, t, len(e.dialogue.turns)) for e, t in zip(self.test, topics, strict=True)
            ]
            row["Pk %"], row["WindowDiff %"] = map(mean, zip(*errors, strict=True))
        return row

    def margins(self, texts: Sequence[str]) -> list[float]:
        """Each text's ROUGE-1 on its own meeting, less its mean on the others. One text for all gets 0 on average."""
        scorer = RougeScorer(["rouge1"], use_stemmer=True)
        scores = [[scorer.score(e.references[0], text)["rouge1"].fmeasure for e in self.test] for text in texts]
        return [row.pop(own) - fmean(row) for own, row in enumerate(scores)]


def main() -> None:
    models = [name for name in NETS if recipe_of(name).kind == "meeting"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ami", type=Path, help="the zip of AMI's manual annotations, or its folder")
    parser.add_argument("--minutes", type=float, default=30, help="of CPU time for each net")
    parser.add_argument("--preset", choices=("small", "paper"), default="small")
    parser.add_argument("--models", nargs="*", choices=models, default=["pgn", "topicseg-vfoa", "topicseg"])
    parser.add_argument("--writer", choices=("default", "fast", "none"), default="default", help="the embedded row's")
    parser.add_argument("--runs", type=Path, default=Path("runs/topicseg"))
    args = parser.parse_args()
    torch.set_num_threads(1)  # nets this small waste CPU time on a second
    task, nets = Task(args.ami), args.runs / f"{args.preset}-{args.minutes:g}-minutes"

    rows = {"CoreRank": kept_row(args.runs / "corerank.json", task.corerank_row)}
    for name in args.models:
        score = partial(task.net_row, name, nets / name, args.minutes, args.preset)
        rows[recipe_of(name).title] = kept_row(nets / f"{name}.json", score)
    if args.writer != "none":
        score = partial(task.engine_row, args.writer == "fast")
        rows[f"Embedded engine, {args.writer}"] = kept_row(args.runs / f"embedded-{args.writer}.json", score)
    rows["Control: nearest training summary"] = kept_row(args.runs / "nearest.json", task.control_row)
    for title, columns in TABLES.items():
        print(f"## {title}\n\n{markdown_table(rows, columns)}\n")
    print(signature())


if __name__ == "__main__":
    main()
