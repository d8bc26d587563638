"""A trained net on disk: JSON and safetensors, so loading runs no code from the folder."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load, save

from gistline.dialogue import Dialogue
from gistline.errors import ModelError
from gistline.files import replacing
from gistline.nets import NETS, recipe_of
from gistline.nets.base import Net, Written
from gistline.nets.key_points import Rules, first_fault
from gistline.nets.samples import encode
from gistline.nets.vocabulary import Vocabulary
from gistline.runtime.checkpoint import FOLDER_FORMAT, MANIFEST_FILE, read_manifest

WEIGHTS_FILE = "model.safetensors"
VOCABULARY_FILE = "vocabulary.json"


@dataclass
class TrainedNet:
    name: str  # its row in NETS
    net: Net
    rules: Rules | None  # its key points, if its kind has them
    languages: list[str]
    training: dict[str, Any] = field(default_factory=dict)  # how it went, for the record

    def write(self, dialogues: Iterable[Dialogue]) -> list[Written]:
        """The net's own words, unchecked."""
        return self.net.write([encode(dialogue, self.net.vocabulary) for dialogue in dialogues])


def save_net(trained: TrainedNet, folder: Path) -> None:
    net = trained.net
    files = {
        WEIGHTS_FILE: save({name: weights.cpu().contiguous() for name, weights in net.state_dict().items()}),
        VOCABULARY_FILE: TypeAdapter(Vocabulary).dump_json(net.vocabulary),
    }
    manifest = {
        "format": FOLDER_FORMAT,
        "model": trained.name,
        "settings": asdict(net.settings),
        "languages": trained.languages,
        "training": trained.training,
        "sha256": {name: hashlib.sha256(data).hexdigest() for name, data in files.items()},
        "rules": trained.rules,
    }
    files[MANIFEST_FILE] = TypeAdapter(Any).dump_json(manifest, indent=2)  # last: it marks the folder as finished
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        with replacing(folder / name) as draft:
            draft.write_bytes(data)


def load_net(folder: Path) -> TrainedNet:
    manifest = read_manifest(folder)
    if (name := str(manifest["model"])) not in NETS:
        raise ModelError(
            f"{folder} holds a {name} model. Give a summarizing net's folder; if this is one, upgrade gistline."
        )
    recipe = recipe_of(name)

    def intact(file: str) -> bytes:
        data = (folder / file).read_bytes()
        if hashlib.sha256(data).hexdigest() != manifest["sha256"][file]:
            raise ValueError(f"{file} has changed since training")
        return data

    try:
        settings = TypeAdapter(type(recipe.presets["small"])).validate_python(manifest["settings"])
        net = recipe.build(settings, TypeAdapter(Vocabulary).validate_json(intact(VOCABULARY_FILE)))
        net.load_state_dict(load(intact(WEIGHTS_FILE)))
        rules = TypeAdapter(Rules | None).validate_python(manifest["rules"])
        languages = TypeAdapter(list[str]).validate_python(manifest["languages"])
        return TrainedNet(name, net.eval(), rules, languages, manifest["training"])
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, ArithmeticError, SafetensorError) as error:
        raise ModelError(f"{folder} is damaged: {_cause(error)}. Restore it, or train again.") from error


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return f"in {MANIFEST_FILE}, {first_fault(error)}"
    if isinstance(error, KeyError):
        return f"{MANIFEST_FILE} lacks {error}"
    return f"the weights do not fit {MANIFEST_FILE}" if isinstance(error, RuntimeError) else str(error)
