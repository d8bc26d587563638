"""The table of Liu et al. (2019), with every net given the same CPU time.

    python benchmarks/leader_writer_table.py CORPORA --minutes 5

CORPORA holds tweetsumm/ (and todsum/, for --data todsum). Nets and rows are kept under runs/leader-writer/, so the
same command resumes; delete a row's JSON file to score its net again.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path

import torch

from gistline import Summarizer, Summary
from gistline.evaluation import controls
from gistline.evaluation.corpora import simulated
from gistline.evaluation.example import Example
from gistline.evaluation.overlap import overlap_scores, signature
from gistline.evaluation.scores import ratio
from gistline.nets import NETS, recipe_of
from gistline.nets.key_points import SUPPORT_RULES, load_rules
from gistline.training.comparison import Row, kept_net, kept_row, markdown_table
from gistline.training.examples import corpus_splits, simulated_splits
from gistline.training.own_net import train_net
from gistline.training.trainer import Budget

MODELS = [name for name in NETS if recipe_of(name).kind == "support"]
RULES = {
    "simulated": simulated.RULES,
    "tweetsumm": SUPPORT_RULES,
    "todsum": Path(__file__).with_name("todsum_rules.toml"),
}
MEASURES = {"BLEU": "BLEU-4", "R-1": "ROUGE-1", "R-2": "ROUGE-2", "R-L": "ROUGE-L"}
PAPER_COLUMNS = ["Parameters", *MEASURES, *(f"KP {name}" for name in MEASURES)]
FURTHER_COLUMNS = ["CPU s", "Text KP R-L", "KP recall", "Known transitions", "Identifiers", "Checked R-L", "Quoted"]
WRITER_CALLS = 40  # of the simulated ones; the embedded writer would take longer on all 300 than the nets to train
Keys = Sequence[str]


class Task:
    def __init__(self, name: str, corpora: Path, limit: int | None = None) -> None:
        self.is_simulated = name == "simulated"
        splits = simulated_splits() if self.is_simulated else corpus_splits(name, corpora / name)
        self.training, self.validation, test = splits
        self.test = test[:limit]
        self.rules = load_rules(RULES[name])
        self.dialogues = [example.dialogue for example in self.test]
        self.references = [example.references for example in self.test]
        self.plans = [self.plans_of(example) for example in self.test]

    def keys_of(self, text: str) -> Keys:
        return [key for key, _ in self.rules.parts(text)]

    def plans_of(self, example: Example) -> list[Keys]:
        return [[point.key for point in example.points]] if example.points else [*map(self.keys_of, example.references)]

    @cached_property
    def transitions(self) -> set[tuple[str, str]]:
        return {pair for example in self.training for plan in self.plans_of(example) for pair in pairwise(plan)}

    def net_row(self, name: str, folder: Path, minutes: float) -> Row:
        budget = Budget(minutes, clock=time.process_time)
        options = {"validation": self.validation, "rules": self.rules, "report": partial(print, file=sys.stderr)}
        trained = kept_net(folder, partial(train_net, name, self.training, budget=budget, **options))
        written = trained.write(self.dialogues)
        plans = [[passage.key for passage in each.passages] for each in written] if recipe_of(name).plans else None
        seconds = sum(stage["seconds"] for stage in trained.training["stages"])
        return (
            {"Parameters": f"{trained.net.size / 1e6:.2f}M", "CPU s": f"{seconds:.0f}"}
            | self.raw_row([each.text for each in written], plans)
            | self.checked_row(Summarizer(engine=folder).summarize_many(self.dialogues))
        )

    def engine_row(self, fast: bool) -> Row:
        """It has no output but the checked one. At full length it has its own key points, ten of the 37."""
        summarizer = Summarizer("support", length="full" if self.is_simulated else "brief", fast=fast)
        summaries = summarizer.summarize_many(self.dialogues)
        plans = [[point.key for point in summary.points] for summary in summaries] if self.is_simulated else None
        return self.raw_row([summary.text for summary in summaries], plans) | self.checked_row(summaries)

    def raw_row(self, texts: Sequence[str], own_plans: Sequence[Keys] | None = None) -> Row:
        ruled = [*map(self.keys_of, texts)]
        plans = own_plans or ruled
        row = _measured(texts, self.references) | {f"KP {name}": cell for name, cell in self.plan_row(plans).items()}
        row["Text KP R-L"] = self.plan_row(ruled)["R-L"]
        recalled = [
            (sum(len({*plan} & {*gold}) for gold in golds), sum(len({*gold}) for gold in golds))
            for plan, golds in zip(plans, self.plans, strict=True)
        ]
        row["KP recall"] = ratio(recalled)
        steps = [[pair in self.transitions for pair in pairwise(plan)] for plan in plans]
        row["Known transitions"] = ratio([(sum(known), len(known)) for known in steps])
        if self.is_simulated:
            calls = zip(texts, simulated.simulate(len(texts), "test"), strict=True)
            row["Identifiers"] = ratio([(sum(i in text for i in ids), len(ids)) for text, (_, ids) in calls])
        return row

    def plan_row(self, plans: Sequence[Keys]) -> Row:
        def as_words(plan: Keys) -> str:
            """One word for each key, which the scorers neither split nor stem."""
            return " ".join(f"{key.replace('_', '')}0" for key in plan)

        return _measured([*map(as_words, plans)], [[*map(as_words, golds)] for golds in self.plans])

    def checked_row(self, summaries: Sequence[Summary]) -> Row:
        return {
            "Checked R-L": _measured([summary.text for summary in summaries], self.references)["R-L"],
            "Quoted": ratio([(sum(point.quoted for point in s.points), len(s.points)) for s in summaries]),
        }


def _measured(outputs: Sequence[str], references: Sequence[Sequence[str]]) -> Row:
    scores = overlap_scores(outputs, references)
    return {short: scores[name] for short, name in MEASURES.items()}


def table(data: str, args: argparse.Namespace) -> str:
    task, runs = Task(data, args.corpora), args.runs / data
    nets, rows = runs / f"{args.minutes:g}-minutes", {}
    for name in args.models:
        score = partial(task.net_row, name, nets / name, args.minutes)
        rows[recipe_of(name).title] = kept_row(nets / f"{name}.json", score)
    if args.writer != "none":
        sample = Task(data, args.corpora, WRITER_CALLS) if task.is_simulated else task
        score = partial(sample.engine_row, args.writer == "fast")
        rows[f"Embedded engine, {args.writer} ({len(sample.test)})"] = kept_row(
            runs / f"embedded-{args.writer}.json", score
        )
    for name, control in (
        ("lead", controls.lead),
        ("nearest training summary", partial(controls.nearest_training_summary, training=task.training)),
    ):
        path = runs / f"{name.split()[0]}.json"
        rows[f"Control: {name}"] = kept_row(path, lambda control=control: task.raw_row(control(task.test)))
    further = [column for column in FURTHER_COLUMNS if any(column in row for row in rows.values())]
    title = f"## {data}: {len(task.test)} test dialogues, up to {args.minutes:g} CPU minutes for each net"
    return "\n\n".join([title, markdown_table(rows, PAPER_COLUMNS), markdown_table(rows, further), ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--minutes", type=float, default=5, help="of CPU time for each net")
    parser.add_argument("--data", nargs="+", choices=RULES)
    parser.add_argument("--models", nargs="*", choices=MODELS, default=MODELS)
    parser.add_argument("--writer", choices=("default", "fast", "none"), default="default", help="the embedded row's")
    parser.add_argument("--runs", type=Path, default=Path("runs/leader-writer"))
    args = parser.parse_args()
    torch.set_num_threads(1)  # nets this small waste CPU time on a second
    for data in args.data or ("simulated", "tweetsumm"):
        print(table(data, args), flush=True)
    print(signature())


if __name__ == "__main__":
    main()
