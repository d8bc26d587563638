"""The options that say what to read, shared by every command that takes conversations."""

import argparse
import re
import sys
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from pathlib import Path

from gistline import readers
from gistline.cli.output import say, showing
from gistline.dialogue import Dialogue
from gistline.errors import GistlineError, InputError, MissingExtraError, UsageError, some_of
from gistline.readers.audio import DEFAULT_MODEL
from gistline.readers.dates import ORDERS
from gistline.readers.times import OFFSET, offset
from gistline.selection import Bound, Selection

OnError = Callable[[GistlineError], None]


def add_arguments(parser: argparse.ArgumentParser, *, bulk: bool = False) -> None:
    """`bulk` leaves out the options that are about one particular conversation."""
    group = parser.add_argument_group("input")
    group.add_argument(
        "--input-format",
        choices=readers.FORMAT_NAMES,
        type=str.lower,
        metavar="NAME",
        help="read as this format, whatever the content looks like: %(choices)s",
    )
    group.add_argument("--date-order", choices=ORDERS, help="for dates such as 3/4/25, if the file leaves it open")
    if not bulk:
        group.add_argument(
            "--conversation", action="append", metavar="ID", help="only this channel, chat or ticket (repeatable)"
        )
    group.add_argument(
        "--since", type=_since, metavar="WHEN", help="from 2025-03-04, '2025-03-04 14:00', or an offset such as 12:30"
    )
    group.add_argument("--until", type=_until, metavar="WHEN", help="up to and including this day, time or offset")
    group.add_argument(
        "--speaker",
        action="append",
        type=_rename,
        metavar="LABEL=NAME",
        help="as in SPEAKER_00=Ana (repeatable)",
    )
    group.add_argument("--include-private", action="store_true", help="also use direct messages and internal notes")
    group.add_argument(
        "--redact",
        action="store_true",
        help="mask e-mail addresses and phone numbers, as well as payment cards",
    )
    group = parser.add_argument_group("recordings")
    group.add_argument("--whisper-model", metavar="MODEL", help=f"a hub name or a folder (default: {DEFAULT_MODEL})")
    group.add_argument("--audio-language", metavar="CODE", help="such as en or de (default: detect it)")
    if bulk:
        return
    group.add_argument("--rttm", metavar="FILE", help="who speaks when, from a diarizer")
    group.add_argument(
        "--participants",
        action="store_true",
        help="the files are one conversation, each named after its speaker",
    )
    group = parser.add_argument_group("visual focus")
    group.add_argument(
        "--focus",
        nargs="+",
        action="extend",
        metavar="PATH",
        help="who looked where: a CSV of start,end,who,target, OpenFace CSVs named after people, or AMI's annotations",
    )
    group.add_argument("--seating", metavar="PATH", help="for OpenFace: a seating file, or a folder from `train focus`")
    group.add_argument("--listener", action="append", metavar="NAME", help="is there but never speaks (repeatable)")


def _bound(value: str, time_of_day: time) -> Bound:
    if re.fullmatch(rf"{OFFSET}|\d{{1,7}}(?:\.\d+)?", value):
        return offset(value)
    try:
        return (
            datetime.fromisoformat(value) if ":" in value else datetime.combine(date.fromisoformat(value), time_of_day)
        )
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{value!r} is not a date such as 2025-03-04 or '2025-03-04 14:00', nor an offset such as 12:30"
        ) from None


def _since(value: str) -> Bound:
    return _bound(value, time.min)


def _until(value: str) -> Bound:
    return _bound(value, time.max)


def _rename(value: str) -> tuple[str, str]:
    label, _, name = map(str.strip, value.partition("="))
    if not (label and name):
        raise argparse.ArgumentTypeError(f"{value!r} is not LABEL=NAME, such as SPEAKER_00=Ana")
    return label, name


def selection(args: argparse.Namespace) -> Selection:
    return Selection(args.include_private, args.redact, args.since, args.until, dict(args.speaker or ()))


def dialogues(paths: list[str], args: argparse.Namespace, on_error: OnError) -> Iterator[Dialogue]:
    """The conversations in `paths`, as they are in the files. Apply `selection(args)` to each."""
    found = _chosen(paths, args, on_error)
    if args.focus:
        return _with_focus(list(found), args, on_error)
    if args.seating or args.listener:
        raise UsageError("--seating and --listener describe focus data. Add --focus.")
    return _noting_unused_renames(found, args)


def _chosen(paths: list[str], args: argparse.Namespace, on_error: OnError) -> Iterator[Dialogue]:
    wanted = {_comparable(id): id for id in args.conversation or ()}
    ids: dict[str, str] = {}
    for group in [paths] if args.participants else ([path] for path in paths):
        try:
            found = _read(group, args)
        except (InputError, MissingExtraError) as error:
            on_error(error)
            continue
        for dialogue in found:
            ids[_comparable(dialogue.id)] = dialogue.id
            if not wanted or _comparable(dialogue.id) in wanted:
                yield dialogue
    for key, id in wanted.items():
        if ids and key not in ids:
            on_error(InputError(f"There is no conversation {id!r}. Choose from: {some_of(ids.values())}."))


def _with_focus(found: list[Dialogue], args: argparse.Namespace, on_error: OnError) -> Iterator[Dialogue]:
    from gistline.focus import read_focus, with_focus

    if len(found) > 1:
        raise UsageError(f"--focus describes one meeting, not {len(found)}. Give one file, or add --conversation ID.")
    for dialogue in found:
        try:
            focus = read_focus(*args.focus, seating=args.seating, meeting=dialogue.id)
            focused = with_focus(dialogue, focus, selection(args).speakers, args.listener or ())
        except InputError as error:
            on_error(error)
        else:
            yield from _noting_unused_renames([focused], args, focus.names)


def _noting_unused_renames(
    found: Iterable[Dialogue], args: argparse.Namespace, others: Container[str] = ()
) -> Iterator[Dialogue]:
    labels: set[str] = set()
    for dialogue in found:
        labels.update(dialogue.speakers)
        yield dialogue
    for label in selection(args).speakers:
        if labels and label not in labels and label not in others:
            say(f"Nobody is labelled {label!r}. The speakers: {some_of(sorted(labels))}.")


def _comparable(id: str) -> str:
    return id.removeprefix("#").casefold()


def _read(paths: list[str], args: argparse.Namespace) -> list[Dialogue]:
    with showing("Reading"), _progress_bar() as progress:
        options = readers.Options(args.date_order, args.whisper_model, args.audio_language, args.rttm, progress)
        if args.participants:
            if "-" in paths:
                raise UsageError("--participants takes each name from a file. Give files, not standard input.")
            return [readers.read_participants(paths, options)]
        if paths == ["-"]:
            return readers.read_stream(sys.stdin.buffer, "stdin", args.input_format, options)
        return readers.read_file(Path(paths[0]), args.input_format, options)


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], None]]:
    """The bar appears with the first report, so only for recordings."""
    bar = None

    def report(done: float) -> None:
        nonlocal bar
        if bar is None:
            from tqdm import tqdm

            layout = "Transcribing {percentage:3.0f}% {bar} {elapsed}<{remaining}"
            bar = tqdm(total=100, bar_format=layout, leave=False)
        bar.update(int(done * 100) - bar.n)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()
