"""Results go to standard output or a file; messages and progress go to standard error."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from gistline.errors import GistlineError, UsageError
from gistline.files import replacing
from gistline.render import FORMATS
from gistline.render.layout import one_line
from gistline.summary import Summary

_SUFFIXES = {".json": "json", ".jsonl": "json", ".md": "markdown"}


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


def refuse_to_overwrite(inputs: Iterable[str], output: Path | None) -> None:
    if output and output.is_file() and any(Path(path).exists() and output.samefile(path) for path in inputs):
        raise UsageError(f"{output} is also an input. Give -o another path, so that the conversation is kept.")


def write_summaries(summaries: Iterable[Summary], args: argparse.Namespace, failures: Failures) -> None:
    name = args.format or _SUFFIXES.get(args.output.suffix.lower() if args.output else "", "text")
    gap = "" if name == "json" else "\n"
    texts = (gap * bool(n) + FORMATS[name](summary, args.evidence) for n, summary in enumerate(summaries))
    if args.output:
        write_file(texts, args.output, failures)
        return
    for text in texts:
        print(text, end="", flush=True)


def write_file(texts: Iterable[str], path: Path, failures: Failures) -> None:
    existed = path.is_file()
    try:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
            written = sum(map(file.write, texts))
            if failures.status and (existed or not written):
                kept = "was left as it was" if existed else "was not written"
                raise GistlineError(f"{path} {kept}, because some input failed. Mend or leave out that input.")
    except OSError as error:
        raise GistlineError(f"Cannot write {path}: {error.strerror}. Give -o another path.") from error
