"""The one training loop of the papers' nets: staged, seeded, stopped early, and resumable."""

import json
import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import count, islice
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from tqdm import tqdm

from gistline.errors import ModelError
from gistline.files import replacing
from gistline.nets.base import Net, Stage
from gistline.nets.batching import batches
from gistline.nets.samples import Sample

_CHECKS = 8  # in a whole budget, at least; also after each pass over the data
_FEWEST_STEPS_BETWEEN_PASSES = 50
_PATIENCE = 4  # checks in a row without a better validation loss
_SAVE_EVERY = 10  # seconds
_SAVING_SHARE = 0.05  # of the time, at most: a large net is saved less often


@dataclass(frozen=True)
class Budget:
    minutes: float = math.inf
    steps: float = math.inf  # only a budget in steps gives the same weights on every run
    clock: Callable[[], float] = time.monotonic  # time.process_time counts CPU minutes

    def share(self, steps: int, seconds: float) -> float:
        return max(steps / self.steps, seconds / (60 * self.minutes))


@dataclass
class StageRecord:
    name: str
    steps: int = 0
    seconds: float = 0.0
    checks: list[tuple[int, float]] = field(default_factory=list)  # (step, validation loss)
    checked_at: float = 0.0  # the share of the budget
    finished: bool = False

    @property
    def setbacks(self) -> list[bool]:
        """For each check, whether it was no better than all before."""
        losses = [loss for _, loss in self.checks]
        return [not loss < min(losses[:place], default=math.inf) for place, loss in enumerate(losses)]


class Trainer:
    def __init__(
        self, net: Net, training: Sequence[Sample], validation: Sequence[Sample], budget: Budget, seed: int = 0
    ) -> None:
        self.net, self.training, self.validation, self.budget, self.seed = net, training, validation, budget, seed
        self.optimizer = torch.optim.Adam(net.parameters(), betas=(0.9, 0.98), fused=True)
        self.records: list[StageRecord] = []
        self.best = self._weights()

    def fit(self, stages: Sequence[Stage], state: Path) -> list[StageRecord]:
        """Leave the net with its best weights; with no validation samples, its last. `state` lets it resume."""
        if state.exists():
            self._resume(state)
        shape = "Training: {percentage:3.0f}%|{bar}| {remaining} left{postfix}"
        with tqdm(total=1, initial=self._spent(), bar_format=shape, mininterval=5) as bar:
            next_save = self.budget.clock() + _SAVE_EVERY
            for number, stage in enumerate(stages):
                for loss in self._steps(number, stage):
                    record = self.records[number]
                    held_out = {"validation": f"{record.checks[-1][1]:.3f}"} if record.checks else {}
                    bar.set_postfix({"stage": stage.name, "step": record.steps, "loss": loss} | held_out, refresh=False)
                    bar.update(self._spent() - bar.n)
                    if (now := self.budget.clock()) > next_save:
                        self._save(state)
                        next_save = now + max(_SAVE_EVERY, (self.budget.clock() - now) / _SAVING_SHARE)
        self.net.eval()
        return self.records

    def _steps(self, number: int, stage: Stage) -> Iterator[float]:
        """Train one stage, and yield each loss at a moment fit for saving."""
        began = self.budget.clock()
        if number == len(self.records):
            self.records.append(StageRecord(stage.name))
            self.optimizer.state.clear()
            if number:  # a later stage has to beat what it starts from
                self._check(self.records[number])
        record = self.records[number]
        began -= record.seconds
        steps_in_pass = max(_FEWEST_STEPS_BETWEEN_PASSES, len(self.training) // self.net.settings.batch)
        upcoming = islice(self._batches(number), record.steps, None)
        while not record.finished:
            loss = self._step(next(upcoming), stage, record)
            record.seconds = self.budget.clock() - began
            spent = self.budget.share(record.steps, record.seconds)
            since_check = record.steps - (record.checks[-1][0] if record.checks else 0)
            if spent >= stage.share or spent - record.checked_at >= 1 / _CHECKS or since_check >= steps_in_pass:
                self._check(record)
                record.checked_at = spent
                record.finished = spent >= stage.share or sum(record.setbacks[-_PATIENCE:]) == _PATIENCE
            if record.finished and self.validation:
                self.net.load_state_dict(self.best)
            yield loss

    def _step(self, batch: list[Sample], stage: Stage, record: StageRecord) -> float:
        settings = self.net.settings
        left = 1 - self.budget.share(record.steps, record.seconds) / stage.share
        record.steps += 1
        # The rate warms up, halves at each setback, and falls to nothing over the budget's second half.
        rate = min(record.steps / settings.warm_up, 0.5 ** sum(record.setbacks), max(0, 2 * left))
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate * stage.rate * rate
        torch.manual_seed(hash((self.seed, len(self.records), record.steps)))  # as it would be without a stop
        loss = self.net.train().loss(batch, stage.name)
        if not loss.isfinite():
            raise ModelError("Training diverged: the loss is not a number. Try another --seed, in another folder.")
        loss.backward()
        nn.utils.clip_grad_norm_(self.optimizer.param_groups[0]["params"], settings.gradient_norm, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return float(loss.detach())

    def _batches(self, stage: int) -> Iterator[list[Sample]]:
        for epoch in count():
            shuffle = random.Random(f"{self.seed} {stage} {epoch}")
            for group in batches(self.training, self.net.settings.batch, shuffle):
                yield [self.training[index] for index in group]

    @torch.no_grad()
    def _check(self, record: StageRecord) -> None:
        if self.validation:
            record.checks.append((record.steps, self.net.eval().validation_loss(self.validation, record.name)))
            if not record.setbacks[-1]:
                self.best = self._weights()

    def _spent(self) -> float:
        return min(1, sum(self.budget.share(record.steps, record.seconds) for record in self.records))

    def _weights(self) -> dict[str, Tensor]:
        return {name: weights.clone() for name, weights in self.net.state_dict().items()}

    def _save(self, path: Path) -> None:
        groups = {"now": self._weights(), "best": self.best} | self.optimizer.state_dict()["state"]
        tensors = {f"{group}/{name}": value for group, values in groups.items() for name, value in values.items()}
        with replacing(path) as draft:
            save_file(tensors, draft, {"records": json.dumps(list(map(asdict, self.records)))})

    def _resume(self, path: Path) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        try:
            with safe_open(path, "pt") as saved:
                self.records = [StageRecord(**fields) for fields in json.loads(saved.metadata()["records"])]
                for key in saved.keys():  # noqa: SIM118
                    group, name = key.split("/")
                    groups.setdefault(group, {})[name] = saved.get_tensor(key).clone()
            self.best = groups.pop("best")
            self.net.load_state_dict(groups.pop("now"))
        except (SafetensorError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise ModelError(f"{path} is damaged. Delete it to start this run again.") from error
        moments = {int(parameter): values for parameter, values in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
