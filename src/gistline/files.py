"""Naming a file, and writing one so that a reader sees the old one or the whole new one."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

FilePath = str | os.PathLike[str]
DRAFTS = ".*.part"  # what a kill leaves of a file that was being written


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if the block completes."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a pipe or a device such as /dev/stdout has nothing to lose
        return
    path = path.resolve()  # keep a symbolic link, and replace what it points at
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        draft.touch()
        if path.is_file():
            shutil.copymode(path, draft)
        yield draft
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Those that a process left when it was killed while `replacing` the file."""
    path = path.resolve()
    name = re.compile(rf"\.{re.escape(path.name)}\.[0-9a-f]{{8}}\.part")
    for draft in path.parent.glob(DRAFTS):
        if name.fullmatch(draft.name):
            draft.unlink()
