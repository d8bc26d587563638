"""A trained net as an engine. Its sentences are grounded and checked like any other's."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gistline.engines.base import Draft, DraftPoint
from gistline.engines.quote import QuoteEngine
from gistline.nets import recipe_of
from gistline.nets.base import Written
from gistline.nets.folder import load_net
from gistline.nets.samples import encode
from gistline.nets.tokens import tokenize
from gistline.plan.filing import key_odds
from gistline.plan.planner import Plan
from gistline.templates import OVERVIEW, built_in
from gistline.text.sentences import sentences


class NetEngine:
    def __init__(self, folder: Path) -> None:
        self._trained = load_net(folder)
        self._recipe = recipe_of(self._trained.name)
        self.name = self._trained.name
        self.template = self._trained.rules.template if self._trained.rules else built_in(self._recipe.kind)

    def can_write(self, language: str) -> bool:
        return language in self._trained.languages

    def draft(self, plans: Sequence[Plan]) -> list[Draft]:
        net = self._trained.net
        samples = {plan: encode(plan.transcript.dialogue, net.vocabulary) for plan in plans if not plan.question}
        readable = {plan: sample for plan, sample in samples.items() if 0 < sample.size <= self._recipe.longest}
        written = dict(zip(readable, net.write(list(readable.values())), strict=True))
        return [self._drafted(plan, written[plan]) if plan in written else self._quoted(plan) for plan in plans]

    def _drafted(self, plan: Plan, written: Written) -> Draft:
        points = []
        for key, sentence, doubts in self._sentences(written):
            if key is None or key not in plan.template.keys:  # the user may have asked for other headings
                odds = key_odds(sentence, plan.template)
                key = max(odds, key=odds.__getitem__, default=OVERVIEW)
            points.append(DraftPoint(key, sentence, doubts=doubts))
        return Draft(points, planned=True)

    def _sentences(self, written: Written) -> Iterator[tuple[str | None, str, Sequence[float]]]:
        rules = self._trained.rules
        for passage in written.passages:
            texts, start = sentences(passage.text), 0
            labelled = rules.label(texts) if rules and not passage.key else ((passage.key, text) for text in texts)
            for key, sentence in labelled:
                end = start + len(tokenize(sentence))
                yield key, sentence, passage.doubts[start:end]
                start = end

    def _quoted(self, plan: Plan) -> Draft:
        lack = "answers no questions" if plan.question else f"reads 1 to {self._recipe.longest:,} words and marks"
        return Draft(QuoteEngine().draft([plan])[0].points, notes=[f"Quoted, because the {self.name} net {lack}."])
