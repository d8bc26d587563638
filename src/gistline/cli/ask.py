"""`gistline ask FILE QUESTION`"""

import argparse

from gistline.cli import inputs, output, settings
from gistline.render import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a conversation file, or - for standard input")
    parser.add_argument("question", metavar="QUESTION")
    settings.add_engine_arguments(parser)
    output.add_arguments(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    output.refuse_to_overwrite([args.file], args)
    summarizer = settings.summarizer(args, inputs.selection(args))
    failures = output.Failures()
    reports = (
        Report(summarizer.ask(dialogue, args.question), summarizer.shown(dialogue), args.question)
        for dialogue in inputs.dialogues([args.file], args, failures)
    )
    output.write_reports(reports, args, failures)
    return failures.status
