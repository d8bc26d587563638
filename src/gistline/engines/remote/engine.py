"""The windows of all conversations go to the server together, a few at a time."""

from collections.abc import Sequence
from itertools import count

from anyio.from_thread import start_blocking_portal

from gistline.engines.base import Draft
from gistline.engines.remote.client import GIVE_UP, OUTAGES, Client, Server
from gistline.engines.remote.completion import Failure, Fault
from gistline.engines.remote.languages import Language
from gistline.engines.remote.settings import TIMEOUT, Settings
from gistline.engines.remote.writing import Writing, together
from gistline.errors import ModelError
from gistline.plan.planner import Plan
from gistline.runtime.progress import Progress


class RemoteEngine:
    name = "remote"

    def __init__(self, url: str, model: str | None, language: str | None, progress: Progress) -> None:
        self._server = Server(Settings.of(url), model)
        self._language = Language.typed(language) if language else None
        self._progress = progress

    def can_write(self, language: str) -> bool:
        return True

    def draft(self, plans: Sequence[Plan]) -> list[Draft]:
        if not plans:
            return []
        writings = [Writing(plan, self._language) for plan in plans]
        # A thread of its own, because the caller's may run an event loop already, as a notebook's does.
        with start_blocking_portal() as portal:
            try:
                drafts = portal.call(self._draft, writings)
            except Failure as failure:  # while asking for its models
                raise self._unavailable(failure.fault) from None
        self._refuse_outage(writings)
        return drafts

    async def _draft(self, writings: Sequence[Writing]) -> list[Draft]:
        total, done = sum(len(writing.windows) for writing in writings), count(1)
        self._progress("Writing", 0, total)
        client = Client(self._server)
        async with client.http:
            await client.choose_model()
            return await together(
                writing.draft(client, lambda: self._progress("Writing", next(done), total)) for writing in writings
            )

    def _refuse_outage(self, writings: Sequence[Writing]) -> None:
        """Quotations patch a summary. They are not to pass for the work of a server that is not there."""
        lost = [writing.failure for writing in writings if writing.failure]
        down = [faults for faults in lost if faults <= OUTAGES]
        is_absent = down == [{Fault.UNREACHABLE}] * len(writings)
        if is_absent or len(down) >= GIVE_UP or len(down) == len(writings) > 1:
            raise self._unavailable(down[0].pop())
        if len(lost) == len(writings) >= GIVE_UP:
            raise self._unavailable(lost[0].pop())

    def _unavailable(self, fault: Fault) -> ModelError:
        remedy = f"Raise {TIMEOUT}" if fault is Fault.TIME_OUT else "Check the URL, the model and the server's log"
        return ModelError(f"The server at {self._server.settings.shown} {fault.value}. {remedy}.")
