"""`gistline ask FILE QUESTION`"""

import argparse

from gistline.cli import inputs, output, settings
from gistline.cli.summarize import summarize


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a conversation file, or - for standard input")
    parser.add_argument("question", metavar="QUESTION")
    settings.add_engine_arguments(parser)
    output.add_arguments(parser)
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return summarize([args.file], args, args.question)
