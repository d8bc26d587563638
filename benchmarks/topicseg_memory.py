"""Peak memory of a training step on AMI's longest meeting, with its longest summary.

python benchmarks/topicseg_memory.py AMI topicseg-vfoa paper
"""

import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from gistline.evaluation.corpora import SPLITS, load_corpus
from gistline.nets import recipe_of
from gistline.training.own_net import train_net
from gistline.training.trainer import Budget


def main(path: str, name: str, preset: str) -> None:
    meetings = [meeting for split in SPLITS for meeting in load_corpus("ami", Path(path), split)]
    longest = max(meetings, key=lambda meeting: sum(len(turn.text) for turn in meeting.dialogue.turns))
    summary = max((meeting.references[0] for meeting in meetings), key=len)
    began = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        example, settings = replace(longest, references=(summary,)), recipe_of(name).presets[preset]
        train_net(name, [example], Path(folder), Budget(steps=1), settings=settings)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(
        f"{longest.dialogue.id}, {len(summary.split())} words: {peak:.1f} GB, {time.process_time() - began:.0f} CPU s"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
