"""The `gistline` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from gistline.cli.output import complain
from gistline.errors import GistlineError, UsageError
from gistline.version import __version__

COMMANDS = {
    "summarize": "summarize conversations (the default command)",
    "read": "print the turns that were understood, as JSON",
    "ask": "answer a question from a conversation",
    "check": "judge anyone's summary against its conversation",
    "render": "print a saved JSON summary in another format",
    "batch": "summarize a folder or a large file of conversations, resumably",
    "serve": "run the web page and the HTTP service",
    "evaluate": "score an engine, or a file of outputs, on a corpus",
    "train": "adapt the writer to your own past summaries, or train a network",
}
_EXAMPLES = """examples:
  gistline standup.vtt
  gistline call.txt --kind support --format json -o call.json
  gistline ask standup.vtt "When is the release?"
  gistline summarize --help"""


def main(argv: Sequence[str] | None = None) -> int:
    args = _parse(list(sys.argv[1:] if argv is None else argv))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # a failed download is one line of ours
    atexit.register(gc.freeze)  # a last collection of garbage takes 0.1 s, and frees nothing that matters
    try:
        status: int = args.run(args)
        return status
    except GistlineError as error:
        complain(error)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as with `| head`; keep Python from failing again when it flushes
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _parse(argv: list[str]) -> argparse.Namespace:
    if argv and argv[0] not in (*COMMANDS, "-h", "--help", "--version"):
        argv.insert(0, "summarize")
    if argv and argv[0] in COMMANDS:
        name, *rest = argv
        command = import_module(f"gistline.cli.{name}")
        parser = argparse.ArgumentParser(f"gistline {name}", description=COMMANDS[name])
        command.add_arguments(parser)
        parser.set_defaults(run=command.run)
        return parser.parse_intermixed_args(rest)
    listing = "".join(f"  {name:<11}{purpose}\n" for name, purpose in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "gistline",
        usage="gistline [COMMAND] FILE... [options]",
        description="Summarize conversations on your own CPU, each sentence tied to its turns.",
        epilog=f"commands:\n{listing}\n{_EXAMPLES}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"gistline {__version__}")
    parser.parse_args(argv)
    parser.print_help(sys.stderr)
    raise SystemExit(2)
