"""How often `gistline check` agrees with labelled summaries, at its one fixed threshold.

python benchmarks/checker.py FOLDER [SET...] [--fast] [--one-in N]    (FOLDER holds faceval/ and summedits/)
"""

import argparse
import csv
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from gistline import Dialogue, Summarizer
from gistline.evaluation.corpora import load_corpus

Labelled = tuple[Dialogue, str, bool]


def faceval(folder: Path) -> Iterator[Labelled]:
    with (folder / "faceval/FacEval_human_result.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield Dialogue.from_text(row["Dialogue"]), row["Summary"], row["w/ Error"] == "no"


def summedits(folder: Path) -> Iterator[Labelled]:
    for path in sorted(folder.glob("summedits/*.json")):
        for row in json.loads(path.read_bytes()):
            lines = row["doc"].replace(" . ", "\n") if "samsum" in path.name else row["doc"]
            yield Dialogue.from_text(lines), row["summary"], row["label"] == 1


def authored() -> Iterator[Labelled]:
    for example in load_corpus("authored", Path(__file__).parent.parent / "data", "validation"):
        yield from ((example.dialogue, point.text, True) for point in example.points)
        yield from ((example.dialogue, sentence, False) for sentence in example.wrong)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", default=["authored", "faceval", "summedits"])
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--one-in", type=int, default=1, metavar="N", help="judge only every Nth summary")
    args = parser.parse_args()
    summarizer = Summarizer(fast=args.fast)
    for name in args.sets:
        labelled = {"authored": authored(), "faceval": faceval(args.folder), "summedits": summedits(args.folder)}[name]
        agreed: dict[bool, list[bool]] = {True: [], False: []}
        for dialogue, summary, right in islice(labelled, 0, None, args.one_in):
            agreed[right].append(summarizer.check(dialogue, summary).supported == right)
        kept, caught = (100 * sum(agreed[right]) / len(agreed[right]) for right in (True, False))
        print(
            f"{name}: balanced accuracy {(kept + caught) / 2:.1f}; passes {kept:.1f}% of {len(agreed[True])} right, "
            f"catches {caught:.1f}% of {len(agreed[False])} wrong",
            flush=True,
        )
