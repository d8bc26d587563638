"""Answering: with the result, with lines of progress before it, or with what went wrong."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from gistline.errors import GistlineError, InputError, MissingExtraError, UsageError
from gistline.render import encoded
from gistline.render.layout import one_line
from gistline.render.saved import json_line
from gistline.runtime.progress import Progress, silent

LINES = "application/x-ndjson"
Work = Callable[[Progress], Coroutine[None, None, dict[str, Any]]]

_STATUSES = ((InputError, 422), (UsageError, 422), (MissingExtraError, 415), (GistlineError, 503))

log = logging.getLogger("gistline")


async def reply(request: Request, work: Work) -> Response:
    """The work is cancelled if its client leaves. The request's body must have been read."""
    if LINES in request.headers.get("accept", ""):
        return StreamingResponse(_lines(work), media_type=LINES)
    working, leaving = asyncio.create_task(work(silent)), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return json_response(working.result())
    finally:
        working.cancel()
        leaving.cancel()


def json_response(fields: dict[str, Any]) -> Response:
    return Response(encoded(json_line(fields)), media_type="application/json")


async def _lines(work: Work) -> AsyncIterator[bytes]:
    loop = asyncio.get_running_loop()
    steps: asyncio.Queue[dict[str, object] | None] = asyncio.Queue()

    def progress(stage: str, done: int, total: int) -> None:
        loop.call_soon_threadsafe(steps.put_nowait, {"stage": stage, "done": done, "total": total})

    working = asyncio.create_task(work(progress))
    working.add_done_callback(lambda _: steps.put_nowait(None))
    try:
        while step := await steps.get():
            yield encoded(json_line(step))
        yield encoded(json_line({"result": working.result()}))
    except Exception as error:
        refusal = _as_http(error)
        yield encoded(json_line({"status": refusal.status_code, "detail": refusal.detail}))
    finally:
        working.cancel()


def failure_response(error: Exception) -> Response:
    refusal = _as_http(error)
    return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)


def _as_http(error: Exception) -> HTTPException:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, ClientDisconnect):
        return HTTPException(499, "The client left.")
    for kind, status in _STATUSES:
        if isinstance(error, kind):
            return HTTPException(status, one_line(str(error)).replace("--date-order", "date_order"))
    # Without the error's message, which may quote the conversation.
    log.error("%s in a request:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return HTTPException(500, "gistline failed. Please report it, with the service's log.")
