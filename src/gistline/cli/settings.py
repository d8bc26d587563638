"""The options that set up a Summarizer, shared by the commands that use one."""

import argparse
from typing import TYPE_CHECKING, get_args

from gistline.cli.output import show_progress
from gistline.runtime.hardware import Device
from gistline.runtime.progress import Progress
from gistline.selection import Selection
from gistline.summary import Length
from gistline.templates import BUILT_IN

if TYPE_CHECKING:
    from gistline.summarizer import Summarizer


def add_engine_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engine",
        default="embedded",
        help="embedded (default), quote, corerank, a folder from `gistline train`, or the URL of an LLM server",
    )
    parser.add_argument("--fast", action="store_true", help="a smaller embedded writer: faster, and more often wrong")
    parser.add_argument("--device", choices=get_args(Device), default="cpu", help="where the embedded writer runs")
    parser.add_argument("--model", help="the server's model; or a folder with a copy of flan-t5, for no download")
    parser.add_argument("--language", help="what a server writes in (default: the conversation's language)")
    parser.set_defaults(kind="auto", template=None, length=None)


def add_summary_arguments(parser: argparse.ArgumentParser) -> None:
    add_engine_arguments(parser)
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument("--kind", choices=("auto", *BUILT_IN), default="auto", type=str.lower, help="default: auto")
    shape.add_argument("--template", metavar="FILE", help="your own key points, in TOML")
    parser.add_argument("--length", choices=get_args(Length), help="a sentence, a paragraph or every key point")


def summarizer(
    args: argparse.Namespace,
    selection: Selection | None = None,
    kind: str | None = None,
    progress: Progress = show_progress,
) -> "Summarizer":
    from gistline.summarizer import Summarizer

    return Summarizer(
        kind or args.kind,
        template=args.template,
        length=args.length or "full",
        engine=args.engine,
        model=args.model,
        fast=args.fast,
        device=args.device,
        language=args.language,
        selection=selection,
        progress=progress,
    )
