"""From a request's fields to its conversations, off the event loop."""

import asyncio
import json
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import PureWindowsPath
from threading import Event

from starlette.datastructures import UploadFile

from gistline.dialogue import Dialogue
from gistline.errors import InputError, some_of
from gistline.readers import Options, read_stream
from gistline.readers.source import Source
from gistline.runtime.progress import Progress
from gistline.server.fields import Read
from gistline.server.limits import Limits, refuse_above


class Reader:
    def __init__(self, limits: Limits, whisper_model: str | None) -> None:
        self._limits, self._whisper_model = limits, whisper_model
        self._texts = ThreadPoolExecutor(4)
        self._recordings = ThreadPoolExecutor(1)  # they take minutes, and must hold up nothing else

    async def all(self, fields: Read, progress: Progress) -> list[Dialogue]:
        if fields.file and fields.dialogue is None:
            with fields.file.file:  # frees its memory now, not when cycles are next collected
                found = await self._upload(fields.file, fields.date_order, progress)
        elif fields.dialogue is not None and not fields.file:
            found = [await asyncio.wrap_future(self._texts.submit(_given, fields.dialogue, fields.id or "dialogue"))]
        else:
            raise InputError("Give either 'dialogue', or an uploaded 'file'.")
        chosen = [dialogue for dialogue in found if fields.conversation in (None, dialogue.id)]
        if not chosen:
            raise InputError(f"There is no conversation {fields.conversation!r}. Choose from: {_some_ids(found)}.")
        return chosen

    async def one(self, fields: Read, progress: Progress) -> Dialogue:
        found = await self.all(fields, progress)
        if len(found) > 1:
            raise InputError(f"It holds {len(found)} conversations. Set 'conversation' to one of: {_some_ids(found)}.")
        return found[0]

    async def _upload(self, upload: UploadFile, date_order: str | None, progress: Progress) -> list[Dialogue]:
        signature = Source("", file=upload.file).signature
        if not signature:
            refuse_above(self._limits.text, upload.size or 0)
        abandoned = Event()

        def transcribed(share: float) -> None:
            if abandoned.is_set():
                raise CancelledError
            progress("Transcribing", int(share * 100), 100)

        options = Options(date_order, self._whisper_model, progress=transcribed, max_bytes=self._limits.text)
        name = PureWindowsPath(upload.filename or "").name or "upload"  # it knows both kinds of slash
        threads = self._recordings if signature == "audio" else self._texts
        try:
            return await asyncio.wrap_future(threads.submit(read_stream, upload.file, name, None, options))
        finally:
            abandoned.set()


def _given(given: str | list[object] | Dialogue, id: str) -> Dialogue:
    if not isinstance(given, Dialogue):
        given = Dialogue.from_text(given if isinstance(given, str) else json.dumps(given), id)
    if not given.turns:
        raise InputError("The dialogue is empty. Give lines of 'Name: text'.")
    return given


def _some_ids(dialogues: list[Dialogue]) -> str:
    return some_of(dialogue.id for dialogue in dialogues)
