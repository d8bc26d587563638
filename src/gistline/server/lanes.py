"""Requests wait in two lanes, short and long. Each lane's thread takes all who wait as one batch."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass, field

from gistline.dialogue import Dialogue
from gistline.plan.planner import Plan
from gistline.runtime.progress import Progress
from gistline.server.limits import Limits, overloaded
from gistline.server.metrics import Metrics
from gistline.summarizer import Summarizer
from gistline.summary import Summary, Verdict

SHORT = 6_000  # characters: about a thousand words
_BATCH = 60_000  # characters; more would gain nothing, and keep the first of them waiting
_CHECK_COST = 8  # each sentence to be checked is read beside some turns

Task = Callable[[], Plan | Verdict]  # a plan is then run with the others in its batch


@dataclass(frozen=True)
class _Job:
    task: Task
    size: int
    progress: Progress
    result: Future[Summary | Verdict] = field(default_factory=Future)


_running: ContextVar[tuple[Progress, ...]] = ContextVar("running", default=())


def report_progress(stage: str, done: int, total: int) -> None:
    """For the service's Summarizer: tells the clients of this thread's batch."""
    for progress in _running.get():
        progress(stage, done, total)


class Lanes:
    def __init__(self, summarizer: Summarizer, limits: Limits, metrics: Metrics) -> None:
        self._short, self._long = (_Lane(name, summarizer, limits, metrics) for name in ("short", "long"))

    async def run(self, task: Task, dialogue: Dialogue, progress: Progress, checked: str = "") -> Summary | Verdict:
        size = sum(len(turn.text) + 1 for turn in dialogue.turns) + _CHECK_COST * len(checked)
        job = _Job(task, size, progress)
        (self._short if size <= SHORT else self._long).add(job)
        return await asyncio.wrap_future(job.result)


class _Lane:
    def __init__(self, name: str, summarizer: Summarizer, limits: Limits, metrics: Metrics) -> None:
        self._summarizer, self._limits = summarizer, limits
        self._waiting: deque[_Job] = deque()
        self._thread = ThreadPoolExecutor(1, f"{name}-lane")
        self._batch_size = metrics.batch_size.labels(name)
        metrics.waiting.labels(name).set_function(lambda: len(self._waiting))

    def add(self, job: _Job) -> None:
        if len(self._waiting) >= self._limits.waiting:
            raise overloaded()
        job.progress("Waiting", 0, 0)
        self._waiting.append(job)
        self._thread.submit(self._run_next_batch)

    def _run_next_batch(self) -> None:
        batch: list[_Job] = []
        room = _BATCH
        while self._waiting and (not batch or self._waiting[0].size <= room):
            if (job := self._waiting.popleft()).result.set_running_or_notify_cancel():
                batch.append(job)
                room -= job.size
        if batch:
            self._batch_size.observe(len(batch))
            self._finish(batch)

    def _finish(self, batch: list[_Job]) -> None:
        _running.set(tuple(job.progress for job in batch))
        try:
            report_progress("Planning", 0, 0)
            prepared = [job.task() for job in batch]
            summaries = iter(self._summarizer.run([plan for plan in prepared if isinstance(plan, Plan)]))
        except Exception as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
                return
            for job in batch:  # so that only the one at fault fails
                self._finish([job])
        else:
            for job, done in zip(batch, prepared, strict=True):
                job.result.set_result(next(summaries) if isinstance(done, Plan) else done)
