"""The default engine: a tuned flan-t5 that reads each window once and writes all its key points."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gistline.engines import prompts
from gistline.engines.answers import filled_out
from gistline.engines.base import Draft, DraftPoint
from gistline.engines.marks import read_marks
from gistline.engines.overview import overview
from gistline.engines.stand_ins import StandIns
from gistline.plan.actions import tasks
from gistline.plan.filing import refiled
from gistline.plan.planner import Plan
from gistline.plan.salience import is_built_in
from gistline.plan.windows import Window, pack
from gistline.runtime.model import MarkedReply, Model
from gistline.summary import ACTION, ANSWER
from gistline.templates import OVERVIEW
from gistline.text.sentences import sentences

_ANSWER_WINDOW = 200  # words
_EVEN = math.log(2)  # the doubt in a reply that is as likely as not


class EmbeddedEngine:
    name = "embedded"

    def __init__(self, model: Model) -> None:
        self._model = model

    def can_write(self, language: str) -> bool:
        return language == "en"

    def draft(self, plans: Sequence[Plan]) -> list[Draft]:
        writings = [_Writing(plan, StandIns(plan.transcript)) for plan in plans]
        requests = [(writing, request) for writing in writings for request in writing.read()]
        replies = self._model.generate([request.prompt for _, request in requests])
        for (writing, request), reply in zip(requests, replies, strict=True):
            writing.accept(request, reply)
        for writing in writings:
            writing.finish()
        return [writing.draft for writing in writings]


@dataclass(frozen=True)
class _Request:
    prompt: str
    sources: Sequence[int]
    key: str | None = None  # of every sentence in the reply; None for notes, which name their own
    topics: Sequence[int] = ()  # those that notes give titles to
    gist: bool = False


@dataclass
class _Writing:
    plan: Plan
    stand_ins: StandIns
    draft: Draft = field(default_factory=Draft)
    declined: bool = False  # the writer is fairly sure that the question has no answer

    def read(self) -> Iterator[_Request]:
        plan, hide = self.plan, self.stand_ins.hide
        if plan.question:
            sources = plan.windows[0].utterances
            yield _Request(prompts.answer(self.stand_ins.passage(sources), hide(plan.question)), sources, ANSWER)
            if not plan.is_short:
                yield from self._notes(pack(plan.transcript, [range(len(plan.transcript))], sources, _ANSWER_WINDOW))
        elif plan.is_short and plan.length != "full":
            sources = list(range(len(plan.transcript)))
            prompt = prompts.line if plan.length == "line" else prompts.brief
            yield _Request(prompt(self.stand_ins.passage(sources)), sources, OVERVIEW, gist=plan.length == "line")
        else:
            yield from self._notes(plan.windows)

    def _notes(self, windows: list[Window]) -> Iterator[_Request]:
        plan = self.plan
        keys = {p.key: "" if is_built_in(p) else self.stand_ins.hide(p.description) for p in plan.template.points}
        keys = keys if plan.is_short else {prompts.TITLE: "", **keys}
        for window in windows:
            prompt = prompts.notes(self.stand_ins.passage(*window.parts.values()), keys, whole=plan.is_short)
            yield _Request(prompt, window.utterances, topics=[] if plan.question else list(window.parts))

    def finish(self) -> None:
        """What needs all the windows of a long conversation."""
        plan, points = self.plan, self.draft.points
        if plan.is_short:
            return
        if plan.question:
            self.draft.points = filled_out(plan, plan.question, points, self.declined)
        elif plan.length != "full" or OVERVIEW in plan.template.keys:
            points[:0] = overview(plan, self.draft.titles)

    def accept(self, request: _Request, reply: MarkedReply) -> None:
        restore = self.stand_ins.restore
        self.draft.marks |= read_marks(reply, request.sources, self.plan.transcript, self.stand_ins)
        if request.key:
            points = [
                (request.key, text) for text in sentences(reply.text) if text.strip(".").lower() != prompts.NOTHING
            ]
            self.declined = not points and sum(reply.doubts_in(prompts.NOTHING)) < _EVEN
        else:
            titles, points = prompts.parse_notes(reply.text, self.plan.template.keys)
            points = [(key, part) for key, text in points for part in (tasks(text) if key == ACTION else [text])]
            points = [(self._key(key, restore(text)), text) for key, text in points]
            for topic, title in zip(request.topics, titles, strict=False):
                self.draft.titles.setdefault(topic, restore(title))
        self.draft.points += [
            DraftPoint(key, restore(text), request.sources, gist=request.gist, doubts=reply.doubts_in(text))
            for key, text in points
        ]

    def _key(self, key: str, sentence: str) -> str:
        key = refiled(key, sentence, self.plan.template, self.plan.transcript.cast)
        return key if self.plan.is_short else self.plan.template.for_a_part(key)
