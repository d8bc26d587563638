"""`gistline evaluate CORPUS PATH`"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from gistline.cli import output, settings
from gistline.errors import InputError, UsageError, require_extra
from gistline.evaluation.corpora import CORPORA, SPLITS, ami, last_split, load_corpus
from gistline.evaluation.example import Example
from gistline.readers.source import Source, naming, opened
from gistline.render.saved import json_line
from gistline.version import __version__

if TYPE_CHECKING:
    from gistline.evaluation.scores import Score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", choices=CORPORA, type=str.lower, metavar="CORPUS", help="%(choices)s")
    parser.add_argument("path", type=Path, metavar="PATH", help="the corpus's folder, or the file of one split")
    parser.add_argument("--split", choices=SPLITS, help="default: test if there is one, else validation")
    parser.add_argument("--outputs", type=Path, metavar="FILE", help="score these summaries, one to a line")
    parser.add_argument("--reference", choices=("all", "abstract"), default="all", help="AMI's sections to use")
    parser.add_argument("--questions", action="store_true", help="score `ask` on the corpus's questions")
    parser.add_argument("--controls", action="store_true", help="add the lead and nearest-training-summary rows")
    parser.add_argument("--limit", type=int, metavar="N", help="only the first N dialogues")
    parser.add_argument("--save", type=Path, metavar="FILE", help="also keep the engine's summaries, as JSON")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    settings.add_summary_arguments(parser)


def run(args: argparse.Namespace) -> int:
    require_extra("evaluate", "rouge_score", "sacrebleu", "nltk", "sklearn")
    from gistline.evaluation import controls, overlap

    if args.reference == "abstract" and args.corpus != "ami":
        raise UsageError("Only AMI has an abstract apart from its other sections. Leave out --reference.")
    if args.limit is not None and args.limit < 1:
        raise UsageError("--limit must be at least 1.")
    split = args.split or last_split(args.corpus, args.path)
    args.length = args.length or CORPORA[args.corpus].length
    examples = _examples(args, split)
    outputs = {str(args.outputs): _lines(args.outputs, len(examples))[: args.limit]} if args.outputs else {}
    examples = examples[: args.limit]
    rows = {} if args.outputs else {f"{args.engine}, {'ask' if args.questions else args.length}": _run(args, examples)}
    if args.controls:
        outputs["control: lead"] = controls.lead(examples)
        try:
            if args.path.is_dir() and split != "train":
                training = _examples(args, "train")
                outputs["control: nearest training summary"] = controls.nearest_training_summary(examples, training)
        except InputError as error:
            output.complain(InputError(f"Leaving out the nearest-training-summary control. {error}"))
    references = [example.references for example in examples]
    rows |= {name: overlap.overlap_scores(texts, references) for name, texts in outputs.items()}
    reference = "answers" if args.questions else args.reference
    signature = (
        f"{args.corpus}:{split},n={len(examples)}|reference:{reference}|{overlap.signature()}|gistline:{__version__}"
    )
    _print(rows, signature, args.format)
    return 0


def _examples(args: argparse.Namespace, split: str) -> list[Example]:
    examples = load_corpus(args.corpus, args.path, split)
    if args.reference == "all":
        return examples
    return [replace(e, references=(ami.abstract(e),)) for e in examples]


def _lines(path: Path, count: int) -> list[str]:
    with opened(path) as file, naming(str(path)):
        lines = Source(path.stem, file=file).text.removesuffix("\n").split("\n")
    if len(lines) < count or any(map(str.strip, lines[count:])):
        raise InputError(f"{path} has {len(lines)} lines for {count} dialogues. Give one summary to a line.")
    return lines[:count]


def _run(args: argparse.Namespace, examples: list[Example]) -> "dict[str, Score]":
    from gistline.evaluation import systems

    if args.questions:
        if not any(question.answer for example in examples for question in example.questions):
            raise UsageError(f"{args.corpus} has no questions. Use qmsum, qmsum-product or authored.")
        summaries, scores = systems.score_answers(examples, settings.summarizer(args))
    else:
        summaries, scores = systems.score_summaries(
            examples, lambda kind: settings.summarizer(args, kind=kind if args.kind == "auto" else args.kind)
        )
    if args.save:
        output.write_file((json_line(summary.to_dict()) for summary in summaries), args.save, output.Failures())
    return scores


def _print(rows: "dict[str, dict[str, Score]]", signature: str, format: str) -> None:
    if format == "json":
        systems = {system: {name: asdict(score) for name, score in row.items()} for system, row in rows.items()}
        print(json_line({"signature": signature, "systems": systems}), end="")
        return
    for system, row in rows.items():
        print(system)
        for name, score in row.items():
            digits = 3 if name.startswith(("Pk", "WindowDiff")) else 1
            print(f"  {name:<28}{score.value:7.{digits}f}   ({score.low:.{digits}f} to {score.high:.{digits}f})")
    print(signature)
