"""`gistline read`: print what was understood of the files."""

import argparse
import json
import sys
from dataclasses import replace

from gistline.cli import inputs
from gistline.cli.output import Failures
from gistline.dialogue import Dialogue, Turn
from gistline.errors import InputError
from gistline.selection import Selection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a conversation file, or - for standard input")
    inputs.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    failures = Failures()
    # This shows the owner their own file, so it hides nothing unless an option changes the turns.
    selection = replace(inputs.selection(args), include_private=True)
    changes = selection != Selection(include_private=True)
    printed = 0
    for dialogue in inputs.dialogues(args.files, args, failures):
        try:
            shown = selection.apply(dialogue) if changes else dialogue
        except InputError as error:
            failures(error)
            continue
        _write(",\n" if printed else '{"conversations": [\n')
        _write_conversation(shown)
        printed += 1
    if printed:
        _write("\n]}\n")
    sys.stdout.flush()
    return failures.status


def _write(text: str) -> None:
    sys.stdout.buffer.write(text.encode())  # JSON is UTF-8, whatever the locale


def _write_conversation(dialogue: Dialogue) -> None:
    """One turn to a line, which suits both eyes and grep."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    roles = f', "roles": {encode(dict(dialogue.roles))}' if dialogue.roles else ""
    _write(f' {{"id": {encode(dialogue.id)}{roles}, "turns": [')
    for index, turn in enumerate(dialogue.turns):
        _write(f"{',' if index else ''}\n  {encode(_fields(turn))}")
    _write("\n ]}")


def _fields(turn: Turn) -> dict[str, object]:
    fields: dict[str, object] = {"speaker": turn.speaker, "text": turn.text, "start": turn.start}
    if turn.sent:
        fields["sent"] = turn.sent.isoformat()
    if turn.private:
        fields["private"] = True
    if turn.focus:
        focus: dict[str, dict[str, float]] = {}
        for who, target, share in turn.focus:
            focus.setdefault(who, {})[target] = share
        fields |= {"attention": turn.attention, "focus": focus}
    return fields
