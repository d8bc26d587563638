import math

import pytest

TRANSCRIPT = """[00:00:00] Ana Silva: The budget for the new office is too small.
[00:00:10] Raj: We could delay the furniture order until March.
[00:00:20] Mei: I will call the landlord about the lease tomorrow.
"""
# Ana faces north across the table. Raj is to her left, Mei to her right, and the screen straight ahead.
SEATING = """
["Ana Silva"]
position = [0, -1]
camera = [0, 0]
[Raj]
position = [-1, 0]
camera = [0, 0]
[Mei]
position = [1, 0]
[screen]
position = [0, 3, 1.5]
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return write


@pytest.fixture
def transcript(write):
    return write("office.txt", TRANSCRIPT)


@pytest.fixture
def seating(write):
    return write("room.toml", SEATING)


@pytest.fixture
def openface(write):
    """Writes ten frames a second. Each gaze is (degrees to the person's left, degrees down), or None if lost."""

    def openface(name, gazes, old=False):
        eyes = [f"gaze_{eye}_{axis}" for eye in "01" for axis in "xyz"]
        new = [] if old else ["face_id", "gaze_angle_x", "gaze_angle_y"]
        rows = [["frame", "timestamp", "confidence", "success", *eyes, "pose_Rx", "pose_Ry", "pose_Rz", *new]]
        for frame, gaze in enumerate(gazes):
            x, y = map(math.radians, gaze or (0, 0))
            eye = [part / math.hypot(math.tan(x), math.tan(y), 1) for part in (math.tan(x), math.tan(y), -1)]
            row = [frame + 1, frame / 10, *((0.98, 1) if gaze else (0.03, 0)), *eye, *eye, y / 2, -x / 2, 0]
            rows.append(row if old else [*row, 0, x, y])
        return write(name, "".join(", ".join(map(str, row)) + "\n" for row in rows))

    return openface
