"""Where a writer's weights come from: a base model, and an adapter to merge into it."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from gistline.errors import ModelError

BASE_MODEL = "google/flan-t5-base"
BASE_REVISION = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
BASE_FILES = ("config.json", "spiece.model", "model.safetensors")
SHIPPED_WEIGHTS = Path(__file__).parent.parent / "weights"
ADAPTER_FILE = "adapter.safetensors"
MANIFEST_FILE = "gistline.json"
FOLDER_FORMAT = 1
_LAYOUT = 1  # of a converted model; raise it when runtime.convert writes something else


@dataclass(frozen=True)
class Checkpoint:
    base: Path | None = None  # a local copy of the base model; None is the hub's
    adapter: Path | None = SHIPPED_WEIGHTS / ADAPTER_FILE

    @property
    def cache_name(self) -> str:
        revision = BASE_REVISION
        if self.base:  # hashing a gigabyte on every start would take longer than the summary
            weights = self._base_file("model.safetensors").stat()
            revision = _digest(f"{self.base.resolve()} {weights.st_size} {weights.st_mtime_ns}".encode())
        adapter = _digest(self.adapter.read_bytes()) if self.adapter else "plain"
        return f"writer{_LAYOUT}-{revision[:12]}-{adapter[:12]}"

    def base_folder(self) -> Path:
        """The base model's files, downloaded if need be."""
        files = [self._base_file(name) for name in BASE_FILES]
        return files[0].parent

    def _base_file(self, name: str) -> Path:
        if self.base is None:
            return _download(name)
        if not (self.base / name).is_file():
            raise ModelError(f"{self.base} has no {name}. It must hold {', '.join(BASE_FILES)} of {BASE_MODEL}.")
        return self.base / name


def trained_adapter(folder: Path) -> Path:
    """The adapter in a folder that `gistline train writer` finished."""
    try:
        manifest = json.loads((folder / MANIFEST_FILE).read_bytes())
        version, model = manifest["format"], manifest["model"]
        (folder / ADAPTER_FILE).stat()
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"{folder} is not a finished model folder ({error}). Make one with `gistline train`; "
            f"for a local copy of {BASE_MODEL}, use --model."
        ) from error
    if (version, model) != (FOLDER_FORMAT, "writer"):
        raise ModelError(f"{folder} holds a {model} model in format {version}. Upgrade gistline to use it.")
    return folder / ADAPTER_FILE


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import LocalEntryNotFoundError

    try:
        return Path(hf_hub_download(BASE_MODEL, name, revision=BASE_REVISION))
    except Exception as error:  # the hub client passes on the errors of whichever HTTP library it uses
        unreachable = isinstance(error, LocalEntryNotFoundError)
        cause = "no connection to the hub" if unreachable else getattr(error, "strerror", None) or type(error).__name__
        raise ModelError(
            f"Cannot download {BASE_MODEL} (1 GB, first run only): {cause}. Check the network connection, "
            "or pass --model FOLDER with a copy of it, or use --engine quote, which needs no model."
        ) from error
