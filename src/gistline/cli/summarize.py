"""`gistline FILE...`"""

import argparse
from collections.abc import Iterator
from itertools import islice

from gistline.cli import inputs, output, settings
from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.render import Report

_AT_ONCE = 128  # conversations; enough to fill the model's batches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a conversation file, or - for standard input")
    settings.add_summary_arguments(parser)
    output.add_arguments(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    output.refuse_to_overwrite(args.files, args)
    summarizer = settings.summarizer(args, inputs.selection(args))
    failures = output.Failures()

    def summarize(group: list[Dialogue]) -> Iterator[Report]:
        return map(Report, summarizer.summarize_many(group), map(summarizer.shown, group))

    def reports() -> Iterator[Report]:
        dialogues = inputs.dialogues(args.files, args, failures)
        while group := list(islice(dialogues, _AT_ONCE)):
            try:
                yield from summarize(group)
            except InputError:  # one of them cannot be filtered as asked; find it and do the rest
                for dialogue in group:
                    try:
                        yield from summarize([dialogue])
                    except InputError as error:
                        failures(error)

    output.write_reports(reports(), args, failures)
    return failures.status
