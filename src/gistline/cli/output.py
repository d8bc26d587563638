"""Results go to standard output or a file; messages and progress go to standard error."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from gistline.errors import GistlineError, UsageError
from gistline.files import replacing
from gistline.render import FORMATS, encoded, render
from gistline.render.layout import Report, one_line

_SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}


def complain(error: GistlineError) -> None:
    print(f"gistline: {one_line(str(error))}", file=sys.stderr)


class Failures:
    """Reports each input that fails, so that the others can go on."""

    def __init__(self) -> None:
        self.status = 0

    def __call__(self, error: GistlineError) -> None:
        self.status = 1
        complain(error)


def show_progress(stage: str, done: int, total: int) -> None:
    if total > 1 and sys.stderr.isatty():
        ending = done == total
        print(
            "\r\x1b[K" + ("" if ending else f"{stage} {done}/{total}"),
            end="",
            file=sys.stderr,
            flush=True,
        )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--format", choices=FORMATS, help="default: text, or as the output file's name ends")
    group.add_argument("--evidence", action="store_true", help="print the words behind each sentence")
    group.add_argument("-o", "--output", type=Path, metavar="PATH", help="write here, not to standard output")


def refuse_to_overwrite(files: Iterable[str], args: argparse.Namespace) -> None:
    output = args.output
    inputs = filter(None, (*files, *(args.focus or ()), args.seating, args.rttm, args.template))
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
