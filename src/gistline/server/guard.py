"""What every request passes through: access, size limits, metrics, and the reply to a failure."""

import time

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gistline.server.access import Access
from gistline.server.bodies import is_upload
from gistline.server.limits import Limits, overloaded, refuse_above
from gistline.server.metrics import Metrics
from gistline.server.replies import failure_response

_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY")]


class Guard:
    def __init__(self, app: ASGIApp, access: Access, limits: Limits, metrics: Metrics) -> None:
        self._app, self._access, self._limits, self._metrics = app, access, limits, metrics
        self._held = 0  # bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        limit = self._limits.upload if is_upload(request) else self._limits.text
        began, received, status = time.monotonic(), 0, 0

        async def counting_receive() -> Message:
            """A chunked body declares no length."""
            nonlocal received
            message = await receive()
            size = len(message.get("body", b""))
            received += size
            self._held += size
            refuse_above(limit, received)
            if size and self._held > self._limits.held:
                raise overloaded()
            return message

        async def marking_send(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        try:
            self._access.admit(request)
            refuse_above(limit, int(request.headers.get("content-length", 0)))
            await self._app(scope, counting_receive, marking_send)
        except Exception as error:
            await failure_response(error)(scope, receive, marking_send)
        finally:
            self._held -= received
            route = scope["route"].path if "route" in scope else "none"
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(time.monotonic() - began)
