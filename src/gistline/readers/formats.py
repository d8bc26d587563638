"""The table of formats, and reading a source with the first one that it matches."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple

from gistline.dialogue import Dialogue
from gistline.errors import UsageError
from gistline.readers.source import Kind, Source, naming


class Format(NamedTuple):
    names: str  # what --input-format may call it, besides its kind
    kind: Kind
    # Functions of a Source, by name, so that a module is imported only for a file that may be its own.
    reader: str  # gives Dialogues, or Sources that are read in their turn
    recognizer: str = ""  # without one, every source of the kind matches

    def matches(self, source: Source) -> bool:
        return not self.recognizer or bool(_call(self.recognizer, source))


FORMATS = (
    Format("", "audio", "audio.recordings.read"),
    Format("", "parquet", "tables.read_parquet"),
    Format("docx", "zip", "containers.read_docx", "containers.is_docx"),
    Format("xlsx", "zip", "tables.read_xlsx", "tables.is_xlsx"),
    Format("slack", "zip", "slack.read_export", "slack.is_export"),
    Format("whatsapp", "zip", "containers.read_zip"),
    Format("amazon-transcribe", "json", "speech.read_amazon_transcribe", "speech.is_amazon_transcribe"),
    Format("contact-lens", "json", "speech.read_contact_lens", "speech.is_contact_lens"),
    Format("deepgram", "json", "speech.read_deepgram", "speech.is_deepgram"),
    Format("assemblyai", "json", "speech.read_assemblyai", "speech.is_assemblyai"),
    Format("whisper", "json", "speech.read_whisper", "speech.is_whisper"),
    Format("telegram", "json", "chats.read_telegram", "chats.is_telegram"),
    Format("discord", "json", "chats.read_discord", "chats.is_discord"),
    Format("slack", "json", "slack.read_history", "slack.is_history"),
    Format("zendesk", "json", "helpdesks.read_zendesk", "helpdesks.is_zendesk"),
    Format("intercom", "json", "helpdesks.read_intercom", "helpdesks.is_intercom"),
    Format("openai", "json", "chats.read_openai", "chats.is_openai"),
    Format("jsonl", "json", "records.read_json"),
    Format("vtt srt sbv", "text", "cues.read", "cues.matches"),
    Format("whatsapp", "text", "whatsapp.read", "whatsapp.matches"),
    Format("zoom-chat", "text", "zoom_chat.read", "zoom_chat.matches"),
    Format("csv tsv", "text", "tables.read_delimited", "tables.is_delimited"),
    Format("otter teams", "text", "headed.read", "headed.matches"),
    Format("plain meet", "text", "plain.read"),
)
FORMAT_NAMES = sorted({name for row in FORMATS for name in (*row.names.split(), row.kind)})


def choose_format(source: Source, name: str | None) -> Format:
    if name is None:
        return next(row for row in FORMATS if row.kind == source.kind and row.matches(source))
    rows = [row for row in FORMATS if name == row.kind or name in row.names.split()]
    if not rows:
        raise UsageError(f"There is no input format {name!r}. Choose from: {', '.join(FORMAT_NAMES)}.")
    if len({row.kind for row in rows}) > 1:
        rows = [row for row in rows if row.kind == source.kind] or rows[-1:]
    return next((row for row in rows[:-1] if row.matches(source)), rows[-1])


def read_source(source: Source, input_format: str | None = None) -> Iterator[Dialogue]:
    for found in _call(choose_format(source, input_format).reader, source):
        if isinstance(found, Source):
            with naming(found.name or (f"conversation {found.id!r}" if found.id != source.id else "")):
                yield from read_source(found)
        elif found.turns or source.inline:  # a row keeps its place even if it is blank; a quiet channel does not
            yield found


def _call(function: str, source: Source) -> Any:
    module, _, name = function.rpartition(".")
    return getattr(import_module(f"gistline.readers.{module}"), name)(source)
