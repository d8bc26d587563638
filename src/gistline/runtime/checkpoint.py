"""Where a writer's weights come from: a base model, and an adapter to merge into it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gistline.errors import ModelError

BASE_FILES = ("config.json", "spiece.model", "model.safetensors")
SHIPPED_WEIGHTS = Path(__file__).parent.parent / "weights"
ADAPTER_FILE = "adapter.safetensors"
MANIFEST_FILE = "gistline.json"
FOLDER_FORMAT = 1
_LAYOUT = 3  # of a converted model; raise it when runtime.convert writes something else


@dataclass(frozen=True)
class Pretrained:
    size: str  # how the names of the shipped weights for it begin
    name: str
    revision: str
    width: int
    gigabytes: int

    @property
    def shipped_adapter(self) -> Path:
        return SHIPPED_WEIGHTS / f"{self.size}_{ADAPTER_FILE}"


LARGE = Pretrained("large", "google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 1024, 3)
FAST = Pretrained("fast", "google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 768, 1)


@dataclass(frozen=True)
class Checkpoint:
    pretrained: Pretrained
    adapter: Path | None
    copy: Path | None = None  # a local copy of the pretrained model; None is the hub's

    @classmethod
    def shipped(cls, pretrained: Pretrained, copy: Path | None = None) -> "Checkpoint":
        """A local copy may be of either size, and gets the adapter that fits it."""
        pretrained = _recognize(copy) if copy else pretrained
        return cls(pretrained, pretrained.shipped_adapter, copy)

    @property
    def cache_name(self) -> str:
        revision = self.pretrained.revision
        if self.copy:  # hashing a gigabyte on every start would take longer than the summary
            weights = _copied_file(self.copy, "model.safetensors").stat()
            revision = _digest(f"{self.copy.resolve()} {weights.st_size} {weights.st_mtime_ns}".encode())
        adapter = _digest(self.adapter.read_bytes()) if self.adapter else "plain"
        return f"writer{_LAYOUT}-{revision[:12]}-{adapter[:12]}"

    def base_folder(self) -> Path:
        """The pretrained model's files, downloaded if need be."""
        files = [_copied_file(self.copy, name) if self.copy else self._download(name) for name in BASE_FILES]
        return files[0].parent

    def _download(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import LocalEntryNotFoundError

        model = self.pretrained
        try:
            return Path(hf_hub_download(model.name, name, revision=model.revision))
        except Exception as error:  # the hub client passes on the errors of whichever HTTP library it uses
            cause = getattr(error, "strerror", None) or type(error).__name__
            raise ModelError(
                f"Cannot download {model.name} ({model.gigabytes} GB, first run only): "
                f"{'no connection to the hub' if isinstance(error, LocalEntryNotFoundError) else cause}. "
                "Check the network connection, or pass --model FOLDER with a copy of it, "
                "or use --engine quote, which needs no model."
            ) from error


def read_manifest(folder: Path) -> dict[str, Any]:
    """What a folder that `gistline train` finished says of itself. Its "model" tells what reads the rest."""
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST_FILE).read_bytes())
        version, model = manifest["format"], manifest["model"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise ModelError(
            f"{folder} is not a finished model folder ({error}). Make one with `gistline train`; "
            "for a local copy of flan-t5, use --model."
        ) from error
    if version != FOLDER_FORMAT:
        raise ModelError(f"{folder} holds a {model} model in format {version}. Upgrade gistline to use it.")
    return manifest


def trained_writer(folder: Path, copy: Path | None = None) -> Checkpoint:
    """The adapter in a folder from `gistline train writer`, on the model that it was trained on."""
    if not (folder / ADAPTER_FILE).is_file():
        raise ModelError(f"{folder} is damaged: it has no {ADAPTER_FILE}. Restore it, or train again.")
    pretrained = LARGE if read_manifest(folder).get("pretrained") == LARGE.name else FAST
    if copy and _recognize(copy) != pretrained:
        raise ModelError(f"{folder} was trained on {pretrained.name}. Give --model a copy of that, or leave it out.")
    return Checkpoint(pretrained, folder / ADAPTER_FILE, copy)


def _recognize(copy: Path) -> Pretrained:
    try:
        width = json.loads(_copied_file(copy, "config.json").read_bytes())["d_model"]
        return {model.width: model for model in (LARGE, FAST)}[width]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{copy} is not a copy of {LARGE.name} or {FAST.name}. Give --model one of them.") from error


def _copied_file(copy: Path, name: str) -> Path:
    if not (copy / name).is_file():
        raise ModelError(f"{copy} has no {name}. It must hold {', '.join(BASE_FILES)} of {LARGE.name} or {FAST.name}.")
    return copy / name


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
