"""One meeting's focus files, of whatever kind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import IO
from xml.etree import ElementTree

from gistline.errors import InputError, UsageError, some_of
from gistline.files import FilePath
from gistline.focus import labels, openface
from gistline.focus.network import SeatNetworks
from gistline.focus.seating import Seating
from gistline.focus.table import Table
from gistline.focus.track import Focus, Glance, comparable, tracks
from gistline.readers.source import Source, naming, opened

_SUFFIXES = (".csv", ".tsv", ".xml")  # in a folder; OpenFace writes other things beside its CSV files


@dataclass
class Recording:
    glances: list[Glance] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    faces: dict[str, openface.Faces] = field(default_factory=dict)  # by file name, which is the participant's


def read_focus(*paths: FilePath, seating: FilePath | None = None, meeting: str = "") -> Focus:
    """Labels or OpenFace's output, from files or folders.

    OpenFace's angles need `seating`: a seating file, or a folder from `gistline train focus`.
    `meeting` chooses among several meetings' annotations, as in AMI's zip.
    """
    recording = read_recording(map(Path, paths), meeting)
    found = tracks(recording.glances)
    if not recording.faces:
        return Focus(found, recording.roles)
    if seating is None:
        raise UsageError("OpenFace gives angles, not targets. Add --seating with a plan of the room (docs/focus.md).")
    estimator = SeatNetworks.load(Path(seating)) if Path(seating).is_dir() else Seating.read(Path(seating))
    seats = {comparable(seat): seat for seat in estimator.seats}
    for name, faces in recording.faces.items():
        if comparable(name) not in seats:
            raise InputError(
                f"{seating} has no camera for {name!r}, only for: {some_of(estimator.seats) or 'nobody'}. "
                "Name each OpenFace file after its participant."
            )
        if comparable(name) in map(comparable, found):
            raise InputError(f"There are both labels and an OpenFace file for {name!r}. Give one of them.")
        found[name] = estimator.estimate(seats[comparable(name)], faces)
    return Focus(found, recording.roles)


def read_recording(paths: Iterable[Path], meeting: str = "") -> Recording:
    recording = Recording()
    files = [file for path in paths for file in _files_in(path)]
    chosen = _of_meeting([file.as_posix() for file in files], meeting)
    for path in files:
        if path.as_posix() in chosen:
            with opened(path) as file, naming(str(path)):
                if path.suffix.lower() == ".zip":
                    _read_zip(Source(path.stem, file=file), meeting, recording)
                else:
                    _read(file, path.name, recording)
    return recording


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in _SUFFIXES)
    if not files:
        raise InputError(f"{path} has no CSV or XML files. Give the folder with the focus data.")
    return files


def _of_meeting(names: list[str], meeting: str) -> list[str]:
    """Without AMI's files on other meetings."""
    meetings = {name: match["meeting"] for name in names if (match := labels.AMI_FILE.fullmatch(name))}
    held = sorted(set(meetings.values()))
    if len(held) < 2:
        return names
    if meeting not in held:
        raise InputError(
            f"The annotations are of {some_of(held)}, and not of {meeting!r}. "
            "Name the transcript after its meeting, or give that meeting's .foa.xml files."
        )
    return [name for name in names if meetings.get(name, meeting) == meeting]


def _read_zip(source: Source, meeting: str, recording: Recording) -> None:
    names = _of_meeting(list(filter(labels.AMI_FILE.fullmatch, source.archive.namelist())), meeting)
    if not names:
        raise InputError("it has none of AMI's .foa.xml files. Unpack it, and give its folder.")
    source.reserve(names)
    for name in names:
        _read(source.member(name, name).rewound(), name, recording)


def _read(file: IO[bytes], name: str, recording: Recording) -> None:
    if name.lower().endswith(".xml"):
        _add_glances(_read_ami(file, name, recording), recording)
        return
    table = Table(file, [labels.COLUMNS, openface.COLUMNS])
    if table.has(labels.COLUMNS):
        _add_glances(labels.table_glances(table), recording)
    elif table.has(openface.COLUMNS):
        who = PurePath(name).stem
        if comparable(who) in map(comparable, recording.faces):
            raise InputError(f"it is the second file for {who!r}. Give one for each participant.")
        recording.faces[who] = openface.read_faces(table)
    else:
        raise InputError(
            "it is not focus data. Give a CSV file with the columns start, end, who and target, "
            "OpenFace's output, or AMI's .foa.xml files."
        )


def _add_glances(glances: Iterable[Glance], recording: Recording) -> None:
    if not (found := list(glances)):
        raise InputError("it has no glances. Check that the export finished.")
    recording.glances += found


def _read_ami(file: IO[bytes], name: str, recording: Recording) -> Iterator[Glance]:
    if not (match := labels.AMI_FILE.fullmatch(name)):
        raise InputError("its name must say who is looking. Keep AMI's name, such as IS1008a.A.foa.xml.")
    try:
        layer = ElementTree.parse(file).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"it is not valid XML ({error}). Unpack it again.") from None
    recording.roles |= labels.ami_roles(layer)
    return labels.ami_glances(layer, match["who"])
