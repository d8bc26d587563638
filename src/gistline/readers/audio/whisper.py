"""Finding a Whisper model, and running it in int8."""

import hashlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from faster_whisper import BatchedInferencePipeline, WhisperModel

from gistline.errors import ModelError, UsageError
from gistline.readers.audio.convert import FILES, convert
from gistline.readers.audio.tracks import RATE, Samples
from gistline.readers.audio.words import Word
from gistline.runtime.cache import cached_folder


def transcribe(
    samples: Samples, model: str, language: str | None, progress: Callable[[float], None] | None
) -> Iterator[Word]:
    whisper = load(model)
    if language and language not in whisper.supported_languages:
        raise UsageError(
            f"{model} has no language {language!r}. Choose from: {', '.join(whisper.supported_languages)}."
        )
    report = progress or (lambda _: None)
    report(0)
    if len(samples):
        # This pipeline skips silence, where Whisper invents speech, and keeps each window's errors to itself.
        segments, _ = BatchedInferencePipeline(whisper).transcribe(
            samples, language, word_timestamps=True, batch_size=2
        )
        for segment in segments:
            yield from (Word(word.word, float(word.start), float(word.end)) for word in segment.words)
            report(min(1, segment.end * RATE / len(samples)))
    report(1)


@lru_cache(maxsize=1)
def load(model: str) -> WhisperModel:
    folder = _converted(model)
    try:
        return WhisperModel(str(folder), device="cpu", compute_type="int8")
    except (RuntimeError, ValueError) as error:
        raise ModelError(f"Cannot load the Whisper model in {folder}: {error}. Download it again.") from error


def _converted(model: str) -> Path:
    local = Path(model)
    if (local / "model.bin").is_file():
        return local
    if not local.is_dir():
        name = "".join(character if character.isalnum() else "-" for character in model)
        return cached_folder(f"speech-{name}", lambda output: convert(_download(model), output))
    if missing := [name for name in FILES if not (local / name).is_file()]:
        raise ModelError(f"{local} has no {missing[0]}. A Whisper folder holds {', '.join(FILES)}.")
    identity = f"{local.resolve()} {(local / 'model.safetensors').stat().st_mtime_ns}"
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()
    return cached_folder(f"speech-{digest[:12]}", lambda output: convert(local, output))


def _download(model: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(model, name) for name in FILES]
    except Exception as error:  # each HTTP library behind the hub client has errors of its own
        raise ModelError(
            f"Cannot download {model} (first run only): {type(error).__name__}. Check the name "
            "and the network connection, or pass --whisper-model FOLDER with a copy of it."
        ) from error
    return Path(paths[0]).parent
