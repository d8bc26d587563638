"""`gistline batch IN OUT`"""

import argparse
import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Never

from gistline.cli import inputs, settings
from gistline.cli.output import say
from gistline.readers.source import Options, log
from gistline.runtime.checkpoint import MANIFEST_FILE
from gistline.runtime.progress import Progress, silent
from gistline.selection import Selection
from gistline.templates import KINDS, built_in, load_template

if TYPE_CHECKING:
    from gistline.batch.job import Job, Report

_NOT_SETTINGS = {"source", "output", "overwrite", "ray", "device", "run"}
_LOG_EVERY = 30  # seconds, where there is no terminal for a bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN", help="a folder, or a JSONL, CSV, Parquet or other file")
    parser.add_argument("output", type=Path, metavar="OUT", help="a .jsonl, .csv or .parquet file")
    parser.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")
    parser.add_argument("--ray", metavar="ADDRESS", help="summarize on this Ray cluster: HOST:PORT, or auto")
    settings.add_summary_arguments(parser)
    inputs.add_arguments(parser, bulk=True)
    parser.epilog = "A job that was stopped or killed resumes when the same command is run again."


def run(args: argparse.Namespace) -> int:
    from gistline.batch import cluster, work
    from gistline.batch.job import Job

    args.length = args.length or "full"
    args.template = args.template and load_template(args.template)  # a cluster's workers do not have the file
    # The job applies the user's selection as it reads, so the summarizer takes the turns as they come.
    make_summarizer = partial(settings.summarizer, args, Selection(include_private=True), progress=silent)
    summarizer = make_summarizer()
    templates = [summarizer.template] if summarizer.template else map(built_in, KINDS)
    keys = [key for template in templates for key in template.keys] if args.length == "full" else []
    job = Job(
        args.source,
        args.output,
        list(dict.fromkeys(keys)),
        _settings(args),
        inputs.selection(args),
        args.input_format,
        Options(args.date_order, args.whisper_model, args.audio_language),
        args.overwrite,
    )
    runner: work.Runner = partial(work.run_here, summarizer)
    if args.ray:
        cluster.check_address(args.ray)
        runner = partial(cluster.run_on_ray, args.ray, make_summarizer)
    try:
        with _progress() as progress, _each_warning_once():
            report = job.run(runner, progress)
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to resume.")
        raise
    _tell(job, report)
    return 1 if report.failed else 0


def _settings(args: argparse.Namespace) -> dict[str, object]:
    chosen = {f"--{name.replace('_', '-')}": value for name, value in vars(args).items() if name not in _NOT_SETTINGS}
    folder = Path(args.engine)
    if (folder / MANIFEST_FILE).is_file():  # it may have been trained again
        chosen["--engine"] = [(file.name, file.stat().st_mtime_ns) for file in sorted(folder.iterdir())]
    return chosen


def _tell(job: "Job", report: "Report") -> None:
    if report.written:
        earlier = f", {report.resumed:,} of them from an earlier run" if report.resumed else ""
        say(f"Wrote {_count(report.written, 'summary', 'summaries')} to {job.output}{earlier}.")
    else:
        say(f"Nothing could be summarized, so {job.output} was not written.")
    if report.repeated_ids:
        say(
            f"{_count(report.repeated_ids, 'row repeats', 'rows repeat')} an id. The column read_from tells them apart."
        )
    if report.masked:
        say(f"Private text or numbers were masked or left out in: {', '.join(sorted(report.masked))}.")
    if report.failed:
        say(f"{_count(report.failed, 'record', 'records')} failed; see {job.errors}. The first: {report.first_failure}")


def _count(number: int, one: str, several: str) -> str:
    return f"{number:,} {one if number == 1 else several}"


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar for each stage on a terminal; elsewhere a line now and then, for a log."""
    from tqdm import tqdm

    bars: dict[str, tqdm[Never]] = {}
    logged = time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal logged
        if stage not in bars:
            shown.close()
            bar = tqdm(desc=stage, initial=done, total=total or None, unit="", leave=False, disable=None)
            bars[stage] = shown.enter_context(bar)
        bars[stage].update(done - bars[stage].n)
        if bars[stage].disable and time.monotonic() - logged > _LOG_EVERY:
            logged = time.monotonic()
            say(f"{stage} {done:,}" + (f" of {total:,}" if total else ""))

    with ExitStack() as shown:
        yield show


@contextmanager
def _each_warning_once() -> Iterator[None]:
    """A reader's doubt about a file's dates would otherwise come with every conversation in it."""
    given: set[object] = set()

    def is_new(record: logging.LogRecord) -> bool:
        new = record.msg not in given
        given.add(record.msg)
        return new

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)
