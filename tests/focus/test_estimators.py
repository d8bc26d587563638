import random

import numpy as np
import pytest

import gistline
from gistline.errors import InputError, ModelError, UsageError
from gistline.focus import read_focus, with_focus
from gistline.focus.files import read_recording


def targets(transcript, *paths, seating):
    """For each turn, the targets that take up most of it."""
    dialogue = with_focus(gistline.read(transcript)[0], read_focus(*paths, seating=seating))
    return [[look.target for look in turn.focus if look.share > 0.8] for turn in dialogue.turns]


def test_both_of_openfaces_layouts_give_the_same_angles(openface):
    gazes = [(30, 10), None, (-20, -5)]
    faces = read_recording([openface("old.csv", gazes, old=True), openface("new.csv", gazes)]).faces
    for face in faces.values():
        assert np.degrees(face.angles) == pytest.approx(
            np.array([[5, -15, 0, 30, 10], [0] * 5, [-2.5, 10, 0, -20, -5]])
        )
        assert (face.times.tolist(), face.tracked.tolist()) == ([0, 0.1, 0.2], [True, False, True])


@pytest.mark.parametrize(
    ("gaze", "target"),
    [
        ((45, 0), "Raj"),
        ((-40, 5), "Mei"),
        ((0, -3), "screen"),
        ((5, 40), "table"),
        ((0, -60), "unknown"),
        (None, "unknown"),
    ],
)
def test_geometry_finds_the_target(transcript, openface, seating, gaze, target):
    assert targets(transcript, openface("ana_silva.csv", [gaze] * 300), seating=seating) == [[target]] * 3


def test_left_and_right_are_each_seats_own(transcript, openface, seating):
    raj = openface("Raj.csv", [(-45, 0)] * 100 + [None] * 100 + [(0, 0)] * 100)
    assert targets(transcript, raj, seating=seating) == [["Ana Silva"], ["unknown"], ["Mei"]]


def test_what_the_estimator_lacks_is_named(openface, seating, write):
    raj = openface("Raj.csv", [(0, 0)] * 3)
    with pytest.raises(UsageError, match="Add --seating"):
        read_focus(raj)
    with pytest.raises(InputError, match="no camera for 'Mei', only for: Ana Silva, Raj"):
        read_focus(openface("Mei.csv", [(0, 0)] * 3), seating=seating)
    with pytest.raises(InputError, match=r"the position of \[Raj\] must be"):
        read_focus(raj, seating=write("bad.toml", "[Raj]\nposition = [1]"))
    with pytest.raises(InputError, match="several faces"):
        read_focus(write("two/Raj.csv", raj.read_text() + raj.read_text().splitlines()[-1]), seating=seating)
    with pytest.raises(InputError, match="-pose -gaze"):
        read_focus(write("aus/Raj.csv", "frame, timestamp, confidence, success\n1, 0, 1, 1"), seating=seating)


def test_a_trained_estimator_learns_what_angles_mean(command, transcript, openface, write, tmp_path):
    """Here Mei is on the left, whatever a plan of the room would say."""
    rng = random.Random(0)
    angles = {"Mei": 30, "Ana": -30}
    seconds = ["Mei", "Ana"] * 10
    openface("data/Raj.csv", [(rng.gauss(angles[name], 5), rng.gauss(0, 5)) for name in seconds for _ in range(10)])
    write(
        "data/labels.csv", "start,end,who,target\n" + "".join(f"{n},{n + 1},Raj,{x}\n" for n, x in enumerate(seconds))
    )
    folder = tmp_path / "estimator"
    status, out, errors = command("train", "focus", tmp_path / "data", "-o", folder)
    assert status == 0
    assert "100.0% of held-out frames right; always naming the commonest target gets 50.0%" in out + errors

    raj = openface("Raj.csv", [(-28, 0)] * 100 + [None] * 100 + [(33, 2)] * 100)
    assert targets(transcript, raj, seating=folder) == [["Ana Silva"], ["unknown"], ["Mei"]]
    (folder / "focus.safetensors").write_bytes(b"")
    with pytest.raises(ModelError, match="damaged"):
        read_focus(raj, seating=folder)


def test_training_takes_a_seat_with_one_target_and_names_a_folder_that_cannot_be_made(
    command, transcript, openface, write, tmp_path
):
    raj = openface("data/Raj.csv", [(10, 0)] * 300)
    write("data/labels.csv", "start,end,who,target\n0,30,Raj,Mei\n")
    status, _, errors = command("train", "focus", raj.parent, "-o", transcript / "estimator")
    assert (status, "Cannot train in" in errors) == (2, True)

    training = ("train", "focus", raj.parent, "-o", tmp_path / "our room")
    assert command(*training)[1].endswith(f"--seating '{tmp_path / 'our room'}'\n")
    assert targets(transcript, raj, seating=tmp_path / "our room") == [["Mei"]] * 3
    assert "overwrites nothing" in command(*training)[2]
