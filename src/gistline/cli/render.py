"""`gistline render SUMMARY.json`"""

import argparse
import sys
from pathlib import Path

from gistline.cli import output
from gistline.readers.source import opened
from gistline.render import Report
from gistline.render.saved import load_summaries


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="SUMMARY.json", help="saved with --format json, or - for standard input")
    output.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    output.refuse_to_overwrite(args.output, [args.file])
    with sys.stdin.buffer if args.file == "-" else opened(Path(args.file)) as file:
        summaries = load_summaries(file, args.file)
    output.write_reports(map(Report, summaries), args, output.Failures())
    return 0
