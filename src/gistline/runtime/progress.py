"""How long work reports that it is getting on."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the stage, its steps done, and its steps in all


def silent(stage: str, done: int, total: int) -> None:
    pass
