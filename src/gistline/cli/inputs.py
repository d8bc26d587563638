"""The options that say what to read, shared by every command that takes conversations."""

import argparse
from collections.abc import Callable, Iterator

from gistline.dialogue import Dialogue
from gistline.errors import GistlineError
from gistline.readers import read
from gistline.selection import Selection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--include-private", action="store_true")
    parser.add_argument("--redact", action="store_true")


def selection(args: argparse.Namespace) -> Selection:
    return Selection(args.include_private, args.redact)


def dialogues(
    paths: list[str], args: argparse.Namespace, on_error: Callable[[GistlineError], None]
) -> Iterator[Dialogue]:
    for path in paths:
        try:
            yield from read(path)
        except GistlineError as error:
            on_error(error)
