"""Files of conversations in, Dialogues out."""

import os
from pathlib import Path

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.readers.messages import build_dialogue, unix_lines, visible
from gistline.readers.plain import read_plain


def read(source: str | os.PathLike[str], *, input_format: str | None = None) -> list[Dialogue]:
    path = Path(source)
    try:
        return [read_text(path.read_text("utf-8-sig"), path.stem)]
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as text. Check the path.") from error


def read_text(text: str, id: str = "dialogue") -> Dialogue:
    return build_dialogue(read_plain(unix_lines(visible(text)).split("\n")), id)
