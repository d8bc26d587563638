"""`gistline check FILE --summary TEXT`, or `gistline check --pairs FILE`"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from gistline.cli import inputs, output, settings
from gistline.dialogue import Dialogue
from gistline.errors import InputError, UsageError
from gistline.pairs import read_pairs
from gistline.render.layout import one_line
from gistline.render.saved import json_line
from gistline.render.text import render_verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a conversation file, or - for standard input")
    parser.add_argument("--summary", metavar="TEXT", help="the summary to judge")
    parser.add_argument("--pairs", type=Path, metavar="FILE", help='JSONL or CSV rows of "dialogue" and "summary"')
    parser.add_argument("--format", choices=("text", "json"), default="text")
    settings.add_engine_arguments(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    given = [name for name in ("file", "summary", "pairs") if getattr(args, name) is not None]
    if given not in (["file", "summary"], ["pairs"]):
        raise UsageError("Give FILE with --summary TEXT, or else --pairs FILE.")
    summarizer = settings.summarizer(args, inputs.selection(args))
    failures = output.Failures()

    def bad_row(error: InputError) -> None:
        failures(error)
        if args.format == "json":  # line n of the output stays the verdict on row n
            print(json_line({"supported": False, "sentences": [], "error": str(error)}), end="")

    for dialogue, summary in read_pairs(args.pairs, bad_row) if args.pairs else _given(args, failures):
        try:
            verdict = summarizer.check(dialogue, summary)
        except InputError as error:
            if not args.pairs:
                raise
            bad_row(InputError(f"{args.pairs}, row {dialogue.id}: {error}"))
            continue
        if args.format == "json":
            print(json_line(verdict.to_dict()), end="", flush=True)
        else:
            heading = f"Row {one_line(dialogue.id)}\n" if args.pairs else ""
            print(heading + render_verdict(verdict), end="", flush=True)
    return failures.status


def _given(args: argparse.Namespace, failures: output.Failures) -> Iterator[tuple[Dialogue, str]]:
    dialogues = list(inputs.dialogues([args.file], args, failures))
    if len(dialogues) > 1:
        raise UsageError(f"{args.file} holds {len(dialogues)} conversations. Pick one with --conversation.")
    return ((dialogue, args.summary) for dialogue in dialogues)
