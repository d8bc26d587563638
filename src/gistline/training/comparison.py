"""Tables that compare nets. Each finished net and row is kept, so a stopped comparison goes on where it was."""

import json
from collections.abc import Callable, Mapping
from dataclasses import astuple
from pathlib import Path

from gistline.evaluation.scores import Score
from gistline.nets.folder import TrainedNet, load_net
from gistline.runtime.checkpoint import MANIFEST_FILE
from gistline.training.runs import write_json

Row = dict[str, Score | str]


def kept_net(folder: Path, train: Callable[[Path], TrainedNet]) -> TrainedNet:
    """The finished net in `folder`; `train(folder)` makes or finishes it if need be."""
    return load_net(folder) if (folder / MANIFEST_FILE).exists() else train(folder)


def kept_row(path: Path, score: Callable[[], Row]) -> Row:
    if not path.exists():
        cells = {name: astuple(cell) if isinstance(cell, Score) else cell for name, cell in score().items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        write_json(path, {"format": 1, "cells": cells})
    cells = json.loads(path.read_bytes())["cells"]
    return {name: cell if isinstance(cell, str) else Score(*cell) for name, cell in cells.items()}


def markdown_table(rows: Mapping[str, Row], columns: list[str]) -> str:
    """A score is shown with half the width of its 95% interval."""

    def shown(cell: Score | str) -> str:
        return cell if isinstance(cell, str) else f"{cell.value:.1f} ±{(cell.high - cell.low) / 2:.1f}"

    lines = [["Model", *columns], ["---"] * (len(columns) + 1)]
    lines += [[name, *(shown(row.get(column, "")) for column in columns)] for name, row in rows.items()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
