"""One conversation's draft: a request for each window, and quotations for a window that fails."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby
from typing import Any, TypeVar

from gistline.engines.base import Draft, DraftPoint
from gistline.engines.quote import QuoteEngine
from gistline.engines.remote import prompts
from gistline.engines.remote.client import Client
from gistline.engines.remote.completion import Failure, Fault
from gistline.engines.remote.languages import Language
from gistline.engines.remote.points import Reading
from gistline.engines.remote.prompts import Line, Task
from gistline.engines.remote.tokens import PROMPT_TOKENS, most_tokens
from gistline.evidence.quotation import quotation
from gistline.plan.planner import Plan
from gistline.summary import ANSWER
from gistline.templates import OVERVIEW

T = TypeVar("T")

_HALVINGS = {Fault.TOO_LONG: 3, Fault.CUT_OFF: 1}  # how often less text is worth a try
_SMALLEST_WINDOW = 300  # tokens; however long a template is, the model needs some context
_MISUNDERSTANDINGS = (Fault.EMPTY, Fault.MALFORMED, Fault.WRONG_LANGUAGE)


@dataclass
class Part:
    """What came of some lines."""

    lines: Sequence[Line]
    points: list[DraftPoint] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    fault: Fault | None = None


class Writing:
    def __init__(self, plan: Plan, language: Language | None) -> None:
        self._plan = plan
        self._language = language or Language.of(plan.language)
        self._translated = self._language.code != plan.language
        # No word of a question leads to its answer if it is in another language, so then all windows are read.
        planned = replace(plan, question=None) if plan.question and not plan.weights.any() else plan
        windows = [prompts.spoken_lines(plan.transcript, window.parts) for window in planned.windows]
        self._task = self._first_task(whole=plan.is_short)
        if plan.is_short and not self._fits(windows[0], self._task):
            self._task = self._first_task(whole=False)
        self.windows = [piece for lines in windows for piece in self._fitted(lines)]
        self._parts: list[Part] = []

    async def draft(self, client: Client, step: Callable[[], None]) -> Draft:
        async def read(lines: Sequence[Line]) -> list[Part]:
            parts = await self._read(client, lines, self._task)
            step()
            return parts

        self._parts = list(chain.from_iterable(await together(map(read, self.windows))))
        draft = Draft(notes=self._notes(), language=self._language.code if self._translated else None)
        for part in self._parts:
            draft.points += self._quotations(part) if part.fault else part.points
            for topic, title in zip(prompts.topics_of(part.lines), part.titles, strict=False):
                draft.titles.setdefault(topic, title)
        if len(self._parts) > 1 and (task := self._last_task()) and not self.failure:
            overview = await self._ask(client, self._digest(draft.points, task), task)
            draft.points[:0] = overview.points
            if overview.fault:
                draft.notes.append(f"The server {overview.fault.value} when asked to sum up its notes.")
        return draft

    @property
    def failure(self) -> set[Fault]:
        """The faults, if not one window was written."""
        faults = [part.fault for part in self._parts if part.fault]
        return set(faults) if len(faults) == len(self._parts) else set()

    def _first_task(self, whole: bool) -> Task:
        plan = self._plan
        if plan.question:
            return prompts.answer(plan.question)
        if whole and plan.length != "full":
            return prompts.LINE if plan.length == "line" else prompts.BRIEF
        return prompts.notes(plan, whole)

    def _last_task(self) -> Task | None:
        """No request has seen all of the conversation, so one more sums up the notes."""
        plan = self._plan
        if plan.question or (plan.length == "full" and OVERVIEW not in plan.template.keys):
            return None
        return prompts.BRIEF if plan.is_short and plan.length == "brief" else prompts.LINE

    def _fits(self, lines: Sequence[Line], task: Task) -> bool:
        prompt = prompts.messages(lines, prompts.insisting(task), self._language, self._translated)
        return most_tokens(prompts.text_of(prompt), self._plan.language) <= PROMPT_TOKENS

    def _fitted(self, lines: Sequence[Line]) -> list[Sequence[Line]]:
        size = sum(most_tokens(line.text, self._plan.language) for line in lines)
        if len(lines) == 1 or size < _SMALLEST_WINDOW or self._fits(lines, self._task):
            return [lines]
        return [piece for half in _halves(lines) for piece in self._fitted(half)]

    def _digest(self, points: Sequence[DraftPoint], task: Task) -> list[Line]:
        """As many of the notes as fit, taken evenly from the whole conversation."""
        lines = [Line(point.text, point.sources) for point in points]
        kept = lines
        while len(kept) > 1 and not self._fits(kept, task):
            count = len(kept) * 3 // 4
            kept = [lines[place * len(lines) // count] for place in range(count)]
        return kept

    async def _read(self, client: Client, lines: Sequence[Line], task: Task, halvings: int = 0) -> list[Part]:
        part = await self._ask(client, lines, task)
        if not part.fault or halvings >= _HALVINGS.get(part.fault, 0) or len(lines) < 2:
            return [part]
        halves = await together(self._read(client, half, task, halvings + 1) for half in _halves(lines))
        return list(chain.from_iterable(halves))

    async def _ask(self, client: Client, lines: Sequence[Line], task: Task) -> Part:
        reading = Reading(self._plan, lines, task, self._language, self._translated)
        for attempt in (task, prompts.insisting(task)):
            try:
                completion = await client.complete(prompts.messages(lines, attempt, self._language, self._translated))
                return Part(lines, *reading.understand(completion))
            except Failure as failure:
                if (fault := failure.fault) not in _MISUNDERSTANDINGS:
                    break
        return Part(lines, fault=fault)

    @cached_property
    def _all_quotations(self) -> list[DraftPoint]:
        return QuoteEngine().draft([self._plan])[0].points

    def _quotations(self, part: Part) -> list[DraftPoint]:
        """What the quote engine takes from these lines, and at least their weightiest utterance."""
        plan = self._plan
        inside = [index for line in part.lines for index in line.sources]
        if chosen := [point for point in self._all_quotations if point.sources[0] in inside]:
            return chosen
        best = max(inside, key=plan.weights.__getitem__)
        return [DraftPoint(ANSWER if plan.question else OVERVIEW, *quotation(plan.transcript, best), quoted=True)]

    def _notes(self) -> list[str]:
        """One for each fault, with the turns that it cost."""
        ranges: dict[Fault, list[str]] = {}
        for fault, run in groupby(self._parts, lambda part: part.fault):
            if fault:
                ranges.setdefault(fault, []).append(self._turns([line for part in run for line in part.lines]))
        return [
            f"The server {fault.value} for turns {', '.join(turns)}, so quotations stand in for them."
            for fault, turns in ranges.items()
        ]

    def _turns(self, lines: Sequence[Line]) -> str:
        plan = self._plan
        # A window ends with later corrections of it, which other windows have too.
        own = [line for line in lines if line.sources[0] in plan.topics[line.topic or 0]] or lines
        first, last = (plan.transcript[index].turn for index in (own[0].sources[0], own[-1].sources[-1]))
        return f"{first}–{last}"


async def together(jobs: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Their results in order. The first error ends them all, and is raised as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = list(map(group.create_task, jobs))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [task.result() for task in tasks]


def _halves(lines: Sequence[Line]) -> tuple[Sequence[Line], Sequence[Line]]:
    return lines[: len(lines) // 2], lines[len(lines) // 2 :]
