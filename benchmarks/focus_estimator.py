"""The trained estimator on a real labelled recording, split by time.

python benchmarks/focus_estimator.py FOLDER    (the example data of github.com/idiap/vfoa)
"""

import sys
from pathlib import Path

import numpy as np

from gistline.focus.training import Labelled, cross_validate, fit

TARGETS = np.array(["unknown", "robot", "the other person"])


def main(folder: Path) -> None:
    person, roll, tilt, pan = np.loadtxt(
        folder / "test_runVfoaModule_data.csv", delimiter=",", usecols=(1, 10, 11, 12), unpack=True
    )
    # It has head pose only, so the two gaze inputs are constant.
    angles = np.radians(np.column_stack([tilt, pan, roll, 0 * pan, 0 * pan]))
    for name, labels in sorted(np.load(folder / "test_runVfoaModule_gt.npz").items()):
        frames = Labelled(angles[person == int(name.split()[-1])], TARGETS[labels.ravel().astype(int)])
        right, majority = cross_validate([frames])
        print(f"{name}, each quarter held out in turn: {right:.1%} right, majority class {majority:.1%}")
        half = len(frames.targets) // 2
        network = fit(Labelled(frames.angles[:half], frames.targets[:half]))
        later = frames.targets[half:]
        right = (network.guesses(frames.angles[half:]) == later).mean()
        majority = np.unique(later, return_counts=True)[1].max() / len(later)
        print(f"{name}, trained on the first half: {right:.1%} of the second right, its majority class {majority:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
