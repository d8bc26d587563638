"""From the user's `engine` setting to an engine, and the model that checks its sentences."""

import os
import re
from pathlib import Path

from gistline.engines.base import Engine
from gistline.engines.embedded import EmbeddedEngine
from gistline.engines.quote import QuoteEngine
from gistline.errors import UsageError, require_extra
from gistline.files import FilePath
from gistline.runtime.checkpoint import FAST, LARGE, Checkpoint, read_manifest, trained_writer
from gistline.runtime.hardware import Device
from gistline.runtime.model import Model
from gistline.runtime.progress import Progress


def choose_engine(
    engine: FilePath, model: FilePath | None, fast: bool, language: str | None, progress: Progress, device: Device
) -> tuple[Engine, Model | None]:
    """Only an engine that needs flan-t5 anyway is checked by it, so the others download nothing."""
    if isinstance(engine, str) and re.match(r"(?i)https?://", engine):
        from gistline.engines.remote import RemoteEngine

        return RemoteEngine(engine, os.fspath(model) if model else None, language, progress), None
    if language:
        raise UsageError("Only a server's model can write in another language. Give --engine URL, or no --language.")
    copy = Path(model) if model else None
    if engine == EmbeddedEngine.name:
        writer = Model(Checkpoint.shipped(FAST if fast else LARGE, copy), progress, device)
        return EmbeddedEngine(writer), writer
    if engine == QuoteEngine.name:
        return QuoteEngine(), None
    if engine == "corerank":
        from gistline.engines.corerank import CoreRankEngine

        return CoreRankEngine(), None
    folder = Path(engine)
    if not folder.is_dir():
        raise UsageError(
            f"Unknown engine '{engine}'. Choose embedded, quote, corerank, a folder from `gistline train`, "
            "or a server's URL that starts with http:// or https://."
        )
    if read_manifest(folder)["model"] == "writer":
        own = trained_writer(folder, copy)
        # The check has the shipped adapter: a user's own was not trained to judge.
        judge = Model(Checkpoint.shipped(own.pretrained, copy), progress, device)
        return EmbeddedEngine(Model(own, progress, device)), judge
    require_extra("train", "torch")
    from gistline.nets.engine import NetEngine

    return NetEngine(folder), None
