"""Results go to standard output or a file; messages and progress go to standard error."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gistline.errors import GistlineError, UsageError
from gistline.files import replacing
from gistline.render import FORMATS, encoded, render
from gistline.render.layout import Report, one_line

_SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}


def say(message: str) -> None:
    _set_status("")
    print(f"gistline: {one_line(message)}", file=sys.stderr, flush=True)


def complain(error: GistlineError) -> None:
    say(str(error))


class Failures:
    """Reports each input that fails, so that the others can go on."""

    def __init__(self) -> None:
        self.status = 0

    def __call__(self, error: GistlineError) -> None:
        self.status = 1
        complain(error)


def show_progress(stage: str, done: int, total: int) -> None:
    if done == total > 0:
        _set_status("")
    else:
        _set_status(f"{stage} {done}/{total}" if total > 1 else f"{stage}...")


@contextmanager
def showing(stage: str) -> Iterator[None]:
    """For work that does not count its steps, or until it does."""
    show_progress(stage, 0, 0)
    try:
        yield
    finally:
        _set_status("")


def _set_status(text: str) -> None:
    """A terminal's last line. The cursor stays at its start, so that a warning or a bar writes over it."""
    if sys.stderr.isatty():
        print(f"\x1b[K{text}\r", end="", file=sys.stderr, flush=True)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--format", choices=FORMATS, help="default: text, or as the output file's name ends")
    group.add_argument("--evidence", action="store_true", help="print the words behind each sentence")
    group.add_argument("-o", "--output", type=Path, metavar="PATH", help="write here, not to standard output")


def refuse_to_overwrite(output: Path | None, inputs: Iterable[str]) -> None:
    if output and output.is_file() and any(Path(path).exists() and output.samefile(path) for path in inputs):
        raise UsageError(f"{output} is also an input. Give -o another path, so that it is kept.")


def write_reports(reports: Iterable[Report], args: argparse.Namespace, failures: Failures) -> None:
    name = args.format or _SUFFIXES.get(args.output.suffix.lower() if args.output else "", "text")
    if args.output:
        write_file(render(reports, name, args.evidence), args.output, failures)
    elif sys.stdout.isatty() and name == "text":
        from gistline.render import terminal

        terminal.show(reports, args.evidence)
    elif sys.stdout.isatty() and name == "docx":
        raise UsageError("A Word document cannot be shown in a terminal. Add -o summary.docx.")
    else:
        for part in render(reports, name, args.evidence):
            sys.stdout.buffer.write(part)
            sys.stdout.buffer.flush()


def write_file(parts: Iterable[str | bytes], path: Path, failures: Failures) -> None:
    existed = path.is_file()
    try:
        with replacing(path) as draft, draft.open("wb") as file:
            written = sum(map(file.write, map(encoded, parts)))
            if failures.status and (existed or not written):
                kept = "was left as it was" if existed else "was not written"
                raise GistlineError(f"{path} {kept}, because some input failed. Mend or leave out that input.")
    except OSError as error:
        raise GistlineError(f"Cannot write {path}: {error.strerror}. Give -o another path.") from error
