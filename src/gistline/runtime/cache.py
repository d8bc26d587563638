"""Folders that are built once, safely if the build is interrupted or started twice."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from gistline.errors import ModelError


def cache_root() -> Path:
    return Path(os.environ.get("GISTLINE_CACHE") or user_cache_path("gistline"))


def cached_folder(name: str, build: Callable[[Path], None]) -> Path:
    """The cache's folder `name`. If it is missing, `build` fills an empty folder that then gets the name."""
    folder = cache_root() / name
    if folder.is_dir():
        return folder
    draft = folder.with_name(f"{name}.part")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                shutil.rmtree(draft, ignore_errors=True)  # left by a run that was killed
                try:
                    draft.mkdir()
                    build(draft)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise ModelError(
            f"Cannot write the model to {folder.parent}: {error.strerror or error}. "
            "Make room there, or set GISTLINE_CACHE to another folder."
        ) from error
    return folder
