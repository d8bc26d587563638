"""Corpora that come as a tar archive."""

import tarfile
from pathlib import Path, PurePosixPath


def archived_files(path: Path) -> dict[PurePosixPath, bytes]:
    """In name order."""
    with tarfile.open(path) as archive:
        files = {PurePosixPath(m.name): file.read() for m in archive if (file := archive.extractfile(m))}
    return dict(sorted(files.items()))
