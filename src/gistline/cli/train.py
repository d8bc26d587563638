"""`gistline train writer PAIRS -o FOLDER`"""

import argparse
import math
from pathlib import Path
from typing import NoReturn

from gistline.errors import InputError, UsageError, require_extra
from gistline.pairs import read_pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", choices=["writer"], metavar="MODEL", help="%(choices)s")
    parser.add_argument("data", type=Path, metavar="DATA", help='JSONL or CSV rows of "dialogue" and "summary"')
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a stopped run resumes")
    parser.add_argument("--minutes", type=float, default=15, metavar="N", help="of training (default: 15)")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="a local copy of google/flan-t5-base")


def run(args: argparse.Namespace) -> int:
    require_extra("train", "torch", "transformers", "rouge_score", "sacrebleu")
    if not 0 < args.minutes < math.inf:
        raise UsageError("--minutes must be a number above 0.")
    pairs = list(read_pairs(args.data, _stop))
    from gistline.training.own_writer import train_writer

    train_writer(pairs, args.output, args.minutes, args.model, lambda line: print(line, flush=True))
    print(f"Use it with: gistline FILE --length brief --engine {args.output}")
    return 0


def _stop(error: InputError) -> NoReturn:
    raise error
