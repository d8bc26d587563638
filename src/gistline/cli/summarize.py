"""`gistline FILE...`"""

import argparse
from collections.abc import Iterator
from itertools import islice

from gistline.cli import inputs, output, settings
from gistline.errors import InputError
from gistline.render import Report

_AT_ONCE = 128  # conversations; enough to fill the model's batches


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a conversation file, or - for standard input")
    settings.add_summary_arguments(parser)
    output.add_arguments(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return summarize(args.files, args)


def summarize(files: list[str], args: argparse.Namespace, question: str | None = None) -> int:
    """Write a summary of each conversation, or its answer to the question. Gives the exit status."""
    also_read = filter(None, (*(args.focus or ()), args.seating, args.rttm, args.template))
    output.refuse_to_overwrite(args.output, [*files, *also_read])
    summarizer = settings.summarizer(args, inputs.selection(args))
    summarizer.load(wait=False)  # while the files are read
    failures = output.Failures()

    def reports() -> Iterator[Report]:
        dialogues = inputs.dialogues(files, args, failures)
        while group := list(islice(dialogues, _AT_ONCE)):
            plans = []
            with output.showing("Planning"):
                for dialogue in group:
                    try:
                        plans.append(summarizer.plan(dialogue, question))
                    except InputError as error:  # it cannot be filtered as asked
                        failures(error)
                summaries = summarizer.run(plans)
            for plan, summary in zip(plans, summaries, strict=True):
                yield Report(summary, plan.transcript.dialogue, question)

    output.write_reports(reports(), args, failures)
    return failures.status
