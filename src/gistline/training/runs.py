"""The folder that a training run works in: a stopped run resumes there, and nothing else is overwritten."""

import json
from pathlib import Path
from typing import Any

from gistline.errors import UsageError
from gistline.files import DRAFTS, replacing

RUN_FILE = "run.json"
STATE_FILE = "state.safetensors"
_FORMAT = 1


def open_run(folder: Path, fingerprint: str) -> dict[str, Any]:
    """The notes of a new run, or of the stopped one with the same data and settings."""
    try:
        if (folder / RUN_FILE).exists():
            run: dict[str, Any] = dict(json.loads((folder / RUN_FILE).read_bytes()))
            if run.get("data") != fingerprint or run.get("format", _FORMAT) != _FORMAT:
                raise UsageError(f"{folder} holds an unfinished run on other data or settings. Choose another folder.")
            return run
        if folder.is_file() or not all(path.match(DRAFTS) for path in folder.glob("*")):
            raise UsageError(f"{folder} is not empty, and training overwrites nothing. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        write_json(folder / RUN_FILE, run := {"format": _FORMAT, "data": fingerprint})
    except (OSError, ValueError, TypeError) as error:
        raise UsageError(f"Cannot train in {folder}: {error}. Choose another folder.") from error
    return run


def close_run(folder: Path) -> None:
    """Remove what only resuming needs. Without its notes, the folder is never trained in again."""
    for path in (folder / RUN_FILE, folder / STATE_FILE, *folder.glob(DRAFTS)):
        path.unlink(missing_ok=True)


def write_json(path: Path, fields: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(fields, indent=2) + "\n", "utf-8")
