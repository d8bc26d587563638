"""The /v1 routes: parse, call the library, and return what the command would print."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from pydantic import TypeAdapter

from gistline import render
from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.plan.planner import Plan
from gistline.runtime.progress import Progress
from gistline.selection import Selection
from gistline.server.bodies import fields_of
from gistline.server.fields import Ask, Check, Read, Rename, Render, Summarize
from gistline.server.lanes import Lanes
from gistline.server.openapi import Conversations, Renamed, operation
from gistline.server.reading import Reader
from gistline.server.renaming import renamed
from gistline.server.replies import json_response, reply
from gistline.summarizer import Summarizer
from gistline.summary import Summary, Verdict

BODIES = (Read, Summarize, Ask, Check, Render, Rename)

_DIALOGUE = TypeAdapter(Dialogue)


def _as_json(dialogue: Dialogue) -> dict[str, Any]:
    return {"id": dialogue.id, **_DIALOGUE.dump_python(dialogue, mode="json", exclude_defaults=True)}


def routes(summarizer: Summarizer, reader: Reader, lanes: Lanes) -> APIRouter:
    router = APIRouter()

    async def in_lane(
        request: Request, fields: Read, task: Callable[[Dialogue], Plan | Verdict], checked: str = ""
    ) -> Response:
        async def work(progress: Progress) -> dict[str, Any]:
            dialogue = await reader.one(fields, progress)
            return (await lanes.run(partial(task, dialogue), dialogue, progress, checked)).to_dict()

        return await reply(request, work)

    def shown(dialogue: Dialogue, summary: Summary) -> Dialogue:
        if len(dialogue.turns) != summary.turns.total:
            raise InputError("The summary is of a conversation with another number of turns. Give its own.")
        return summarizer.shown(dialogue)

    @router.post("/v1/summarize", openapi_extra=operation(Summarize, Summary))
    async def summarize(request: Request) -> Response:
        """Summarize one conversation."""
        fields = await fields_of(request, Summarize)
        return await in_lane(request, fields, summarizer.using(fields.kind, fields.length).plan)

    @router.post("/v1/ask", openapi_extra=operation(Ask, Summary))
    async def ask(request: Request) -> Response:
        """Answer a question. There are no points if the conversation does not answer it."""
        fields = await fields_of(request, Ask)
        return await in_lane(request, fields, partial(summarizer.using(length="full").plan, question=fields.question))

    @router.post("/v1/check", openapi_extra=operation(Check, Verdict))
    async def check(request: Request) -> Response:
        """Judge anyone's summary, sentence by sentence."""
        fields = await fields_of(request, Check)
        return await in_lane(request, fields, partial(summarizer.check, summary=fields.summary), fields.summary)

    @router.post("/v1/read", openapi_extra=operation(Read, Conversations))
    async def read(request: Request) -> Response:
        """The conversations as a summary sees them: private turns are blank, and cards masked."""
        fields = await fields_of(request, Read)

        async def work(progress: Progress) -> dict[str, Any]:
            found = await reader.all(fields, progress)
            listed = (_as_json(summarizer.shown(dialogue)) for dialogue in found)
            return {"conversations": await asyncio.to_thread(list, listed)}

        return await reply(request, work)

    @router.post("/v1/render", openapi_extra=operation(Render, (row.media_type for row in render.FORMATS.values())))
    async def render_summary(request: Request) -> Response:
        """A summary, perhaps edited, in another format."""
        fields = await fields_of(request, Render)

        def work() -> Response:
            report = render.Report(fields.summary, fields.dialogue and shown(fields.dialogue, fields.summary))
            file = b"".join(render.render([report], fields.format, fields.evidence))
            return Response(file, media_type=render.FORMATS[fields.format].media_type)

        return await asyncio.to_thread(work)

    @router.post("/v1/rename", openapi_extra=operation(Rename, Renamed))
    async def rename(request: Request) -> Response:
        """Rename speakers in a summary and its conversation, without summarizing again."""
        fields = await fields_of(request, Rename)

        def work() -> Response:
            dialogue = shown(fields.dialogue, fields.summary)
            summary = renamed(fields.summary, dialogue, fields.speakers)
            dialogue = Selection(include_private=True, speakers=fields.speakers).apply(dialogue)
            return json_response({"summary": summary.to_dict(), "dialogue": _as_json(dialogue)})

        return await asyncio.to_thread(work)

    return router
