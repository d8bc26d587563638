"""`gistline train MODEL DATA -o FOLDER`"""

import argparse
import math
import shlex
from functools import partial
from pathlib import Path

from gistline.errors import UsageError, require_extra
from gistline.evaluation.corpora import CORPORA
from gistline.nets import NETS, recipe_of

_MINUTES = 15
_SIMULATED = Path("simulated")
_NET_OPTIONS = ("minutes", "steps", "seed", "size", "rules", "validation", "corpus", "start")
_OPTIONS = {"writer": ("minutes", "model"), "focus": ("seed",)}
_report = partial(print, flush=True)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    models = ["writer", *NETS, "focus"]
    parser.add_argument("what", choices=models, type=str.lower, metavar="MODEL", help="%(choices)s")
    parser.add_argument(
        "data",
        type=Path,
        metavar="DATA",
        help=f'JSONL or CSV rows of "dialogue" and "summary"; for a net also a corpus, or the word {_SIMULATED}; '
        "for focus a folder of recordings",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help="a stopped run resumes")
    parser.add_argument("--minutes", type=float, metavar="N", help=f"of training (default: {_MINUTES})")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="for writer, a copy of flan-t5-base or -large")
    nets = parser.add_argument_group("nets")
    nets.add_argument("--steps", type=int, metavar="N", help="a budget that gives the same weights on every run")
    nets.add_argument("--seed", type=int, metavar="N", help="default: 0")
    nets.add_argument("--size", choices=("small", "paper"), type=str.lower, help="default: small")
    nets.add_argument("--rules", type=Path, metavar="FILE", help="key point rules, in TOML (default: English support)")
    nets.add_argument("--validation", type=Path, metavar="FILE", help="rows to stop early by (default: some of DATA)")
    nets.add_argument("--corpus", choices=CORPORA, type=str.lower, metavar="NAME", help="DATA is one of %(choices)s")
    nets.add_argument("--start", type=Path, metavar="FOLDER", help="go on from this trained net")


def run(args: argparse.Namespace) -> int:
    for option in (*_NET_OPTIONS, "model"):
        if getattr(args, option) is not None and option not in _OPTIONS.get(args.what, _NET_OPTIONS):
            raise UsageError(f"--{option} does not apply to {args.what}. Leave it out.")
    for option in ("minutes", "steps"):
        if (amount := getattr(args, option)) is not None and not 0 < amount < math.inf:
            raise UsageError(f"--{option} must be a number above 0.")
    if not 0 <= (args.seed or 0) < 2**32:
        raise UsageError(f"--seed must be from 0 to {2**32 - 1}.")
    train = {"writer": _writer, "focus": _focus}.get(args.what, _net)
    options = train(args)  # those that take the new folder
    print(f"Use it with: gistline FILE {options} {shlex.quote(str(args.output))}")
    return 0


def _writer(args: argparse.Namespace) -> str:
    require_extra("train", "torch", "transformers", "rouge_score", "sacrebleu")
    from gistline.pairs import read_pairs
    from gistline.training.examples import stop

    pairs = list(read_pairs(args.data, stop))  # first, so that a bad file is named before the slow import
    from gistline.training.own_writer import train_writer

    train_writer(pairs, args.output, args.minutes or _MINUTES, args.model, _report)
    return "--length brief --engine"


def _focus(args: argparse.Namespace) -> str:
    require_extra("evaluate", "sklearn")
    from gistline.focus.training import train_focus

    train_focus(args.data, args.output, args.seed or 0, _report)
    return "--focus FACES --seating"


def _net(args: argparse.Namespace) -> str:
    require_extra("train", "torch", "rouge_score", "sacrebleu")
    from gistline.evaluation.corpora import simulated
    from gistline.nets.key_points import load_rules
    from gistline.training.examples import corpus_splits, read_examples, simulated_splits
    from gistline.training.held_out import hold_out
    from gistline.training.own_net import held_out_rouge, train_net
    from gistline.training.trainer import Budget

    recipe, seed, rules = recipe_of(args.what), args.seed or 0, args.rules
    if rules and recipe.kind != "support":
        raise UsageError(f"--rules does not apply to {args.what}. Leave it out.")
    if args.corpus:
        training, validation, _ = corpus_splits(args.corpus, args.data)
    elif args.data == _SIMULATED and not args.data.is_file():
        training, validation, _ = simulated_splits()
        rules = rules or simulated.RULES
    else:
        training, validation = read_examples(args.data, recipe.kind), None
    if args.validation:
        validation = read_examples(args.validation, recipe.kind)
    elif validation is None:
        training, validation = hold_out(training, seed)
    trained = train_net(
        args.what,
        training,
        args.output,
        Budget(args.minutes or (math.inf if args.steps else _MINUTES), args.steps or math.inf),
        validation=validation,
        settings=recipe.presets.get(args.size),
        rules=load_rules(rules) if rules else None,
        start=args.start,
        seed=seed,
        report=_report,
    )
    if validation:
        _report(f"On the {len(validation)} held-out dialogues, before the check: {held_out_rouge(trained, validation)}")
    return "--engine"
