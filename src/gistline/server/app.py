"""The service, put together."""

from typing import get_args

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from gistline.render.html import document
from gistline.server.access import Access
from gistline.server.guard import Guard
from gistline.server.lanes import Lanes
from gistline.server.limits import Limits
from gistline.server.metrics import Metrics
from gistline.server.openapi import components
from gistline.server.reading import Reader
from gistline.server.routes import BODIES, routes
from gistline.summarizer import Summarizer
from gistline.summary import Length
from gistline.templates import BUILT_IN
from gistline.version import __version__


def create_app(summarizer: Summarizer, access: Access, limits: Limits, whisper_model: str | None = None) -> FastAPI:
    """Clients see the model's progress if the summarizer reports it to `lanes.report_progress`."""
    # FastAPI's own documentation pages would load scripts from another site.
    app = FastAPI(title="gistline", version=__version__, docs_url=None, redoc_url=None)
    metrics = Metrics()
    page = document("server/web/page", kinds=BUILT_IN, lengths=get_args(Length))
    app.add_middleware(Guard, access, limits, metrics)
    app.include_router(routes(summarizer, Reader(limits, whisper_model), Lanes(summarizer, limits, metrics)))

    @app.get("/", include_in_schema=False)
    async def front_page() -> Response:
        return HTMLResponse(page)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """The service listens only once its model is loaded."""
        return {"status": "ok", "version": __version__}

    @app.get("/metrics", response_class=Response)
    async def prometheus_metrics() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    description = app.openapi() | {"components": components(BODIES)}
    app.openapi = lambda: description  # type: ignore[method-assign]
    return app
