"""From recordings to a dialogue. Speakers come from channels, from files or from RTTM, or are left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gistline.dialogue import Dialogue
from gistline.errors import UsageError, require_extra
from gistline.readers.audio import DEFAULT_MODEL
from gistline.readers.audio.rttm import Diarization
from gistline.readers.audio.words import sentences
from gistline.readers.fields import in_time_order
from gistline.readers.messages import Message, build_dialogue
from gistline.readers.source import Options, Source, naming

if TYPE_CHECKING:
    from gistline.readers.audio.tracks import Samples


def read(source: Source) -> Iterator[Dialogue]:
    require_extra("audio", "faster_whisper")
    from gistline.readers.audio import tracks

    rttm = source.options.rttm
    diarization = Diarization.load(Path(rttm), source.id) if rttm else None
    voices = tracks.decode(source.rewound(), separate=not diarization)
    messages = []
    for number, samples in enumerate(voices):
        speaker = f"Channel {number + 1}" if len(voices) > 1 else None
        messages += _transcribe(samples, speaker, _share(source.options, number, len(voices)), diarization)
    yield build_dialogue(in_time_order(messages), source.id)


def read_participants(sources: Sequence[Source], id: str) -> Dialogue:
    require_extra("audio", "faster_whisper")
    from gistline.readers.audio import tracks

    if any(source.options.rttm for source in sources):
        raise UsageError("The files already say who speaks. Pass either --participants or --rttm.")
    messages = []
    for number, source in enumerate(sources):
        with naming(source.name):
            (samples,) = tracks.decode(source.rewound(), separate=False)
        messages += _transcribe(samples, source.id, _share(source.options, number, len(sources)))
    return build_dialogue(in_time_order(messages), id)


def _share(options: Options, number: int, total: int) -> Options:
    """Report one track's progress as its part of the whole."""
    report = options.progress
    return replace(options, progress=report and (lambda done: report((number + done) / total)))


def _transcribe(
    samples: "Samples", speaker: str | None, options: Options, diarization: Diarization | None = None
) -> list[Message]:
    from gistline.readers.audio import whisper

    words = whisper.transcribe(samples, options.whisper_model or DEFAULT_MODEL, options.language, options.progress)
    return list(sentences(words, diarization.speaker if diarization else lambda _: speaker))
