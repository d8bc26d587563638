"""How reading time grows for each family of formats, and how fast an oversized file is refused.

    python benchmarks/reading.py [MESSAGES]

Times are the process's CPU time. The exit status is 1 if a target is missed.
"""

import gc
import io
import json
import multiprocessing
import random
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from gistline.errors import InputError
from gistline.readers import limits, read

WORDS = "we could ship the café order on Friday at 10:30 if Łukasz agrees to it 👍".split()  # noqa: SIM905
GIGABYTE = 1_000_000_000


class Said(NamedTuple):
    name: str
    text: str
    second: int
    at: datetime

    @property
    def offset(self) -> str:
        return f"{self.second // 3600:02}:{self.second // 60 % 60:02}:{self.second % 60:02}"


def talk(count: int) -> Iterator[Said]:
    pick = random.Random(0)
    for number in range(count):
        at = datetime(2015, 1, 13, tzinfo=UTC) + timedelta(seconds=number * 601)
        text = " ".join(pick.choices(WORDS, k=pick.randint(3, 18)))
        yield Said(pick.choice(["Ana Ruiz", "Raj", "Mei Tanaka"]), text, number, at)


def zipped(members: dict[str, Iterable[bytes]]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, chunks in members.items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.writelines(chunks)
    return packed.getvalue()


Writer = Callable[[Iterable[Said]], bytes]


def lines(layout: str, head: str = "") -> Writer:
    return lambda said: (head + "".join(layout.format(one) for one in said)).encode()


def document(around: str, item: Callable[[Said], dict[str, object]]) -> Writer:
    return lambda said: (around % json.dumps(list(map(item, said)))).encode()


def docx(said: Iterable[Said]) -> bytes:
    body = lines("<p><r><t>{0.name}   {0.offset}</t><br/><t>{0.text}</t></r></p>")(said)
    return zipped({"word/document.xml": [b"<document>", body, b"</document>"]})


def slack(said: Iterable[Said]) -> bytes:
    days: dict[str, list[dict[str, object]]] = {"users.json": []}
    for one in said:
        message = {"type": "message", "user": one.name, "text": one.text, "ts": str(one.at.timestamp())}
        days.setdefault(f"general/{one.at:%F}.json", []).append({**message})
    return zipped({name: [json.dumps(day).encode()] for name, day in days.items()})


def xlsx(said: Iterable[Said]) -> bytes:
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in (("speaker", "text", "start"), *(one[:3] for one in said)):
        sheet.append(row)
    workbook.save(content := io.BytesIO())
    return content.getvalue()


def parquet(said: Iterable[Said]) -> bytes:
    import pyarrow.parquet

    rows = [{"speaker": one.name, "text": one.text, "start": one.second} for one in said]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), content := io.BytesIO())
    return content.getvalue()


FAMILIES: dict[str, Writer] = {
    "Plain": lines("{0.name}: {0.text}\n"),
    "Plain with times": lines("[{0.offset}] {0.name}: {0.text}\n"),
    "VTT, SRT, SBV": lines("{0.offset}.000 --> {0.offset}.900\n{0.name}: {0.text}\n\n", "WEBVTT\n\n"),
    "Otter, Teams": lines("{0.name}  {0.offset}\n{0.text}\n\n"),
    "DOCX": docx,
    "Zoom chat": lines("{0.at:%X} From {0.name} to Everyone:\n\t{0.text}\n"),
    "WhatsApp": lines("{0.at:%m/%d/%y, %I:%M\u202f%p} - {0.name}: {0.text}\n"),
    "Slack": slack,
    "Telegram": document(
        '{"messages": %s}',
        lambda s: {"type": "message", "date": f"{s.at:%FT%T}", "from": s.name, "text": s.text},
    ),
    "Discord": document(
        '{"guild": {}, "channel": {}, "messages": %s}',
        lambda s: {"timestamp": s.at.isoformat(), "author": {"name": s.name}, "content": s.text},
    ),
    "Zendesk": document(
        '{"comments": %s}', lambda s: {"created_at": s.at.isoformat(), "author_id": s.name, "body": s.text}
    ),
    "Intercom": document(
        '{"conversation_parts": {"conversation_parts": %s}}',
        lambda s: {"created_at": s.at.timestamp(), "author": {"name": s.name}, "body": f"<p>{s.text}</p>"},
    ),
    "OpenAI": document("%s", lambda s: {"role": "user", "content": s.text}),
    "Whisper": document('{"segments": %s}', lambda s: {"start": s.second, "end": s.second, "text": s.text}),
    "Amazon Transcribe": document(
        '{"results": {"transcripts": [], "items": %s}}',
        lambda s: {
            "start_time": str(s.second),
            "speaker_label": s.name,
            "alternatives": [{"content": s.text}],
        },
    ),
    "Contact Lens": document(
        '{"Transcript": %s}',
        lambda s: {"BeginOffsetMillis": s.second, "ParticipantId": s.name, "Content": s.text},
    ),
    "Deepgram": document(
        '{"results": {"utterances": %s}}', lambda s: {"start": s.second, "speaker": 0, "transcript": s.text}
    ),
    "AssemblyAI": document(
        '{"audio_url": "a", "utterances": %s}', lambda s: {"start": s.second, "end": s.second, "text": s.text}
    ),
    "JSONL of dialogues": lines('{{"id": {0.second}, "dialogue": "{0.name}: {0.text}"}}\n'),
    "CSV, TSV": lines("{0.at:%F %T},{0.name},{0.text}\n", "timestamp,speaker,text\n"),
    "XLSX": xlsx,
    "Parquet": parquet,
}


def cpu_seconds(path: Path, repeats: int) -> float:
    """The mean of several readings, so that a small file is timed for as long as a large one."""
    gc.collect()
    started = time.process_time()
    for _ in range(repeats):
        read(path)
    return (time.process_time() - started) / repeats


def growth(folder: Path, count: int) -> Iterator[bool]:
    small, large = folder / "small", folder / "large"
    for family, write in FAMILIES.items():
        small.write_bytes(write(talk(count // 10)))
        large.write_bytes(write(talk(count)))
        read(small)  # imports
        rounds = [(cpu_seconds(small, 10), cpu_seconds(large, 1)) for _ in range(3)]
        short, long = map(min, zip(*rounds, strict=True))
        print(
            f"{family:20} {count:,} messages in {long:5.2f} s, {long / short:4.1f}x a tenth of them",
            flush=True,
        )
        yield long / short <= 12


def _read_within_a_gigabyte(path: Path) -> tuple[str, float, int]:
    resource.setrlimit(resource.RLIMIT_AS, (GIGABYTE, GIGABYTE))
    started = time.process_time()
    try:
        outcome = f"{len(read(path)[0].turns):,} turns"
    except InputError as error:
        outcome = str(error).removeprefix(f"{path}: ").partition(". ")[0]
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return outcome, time.process_time() - started, int(peak) * 1024


def capped(name: str, path: Path) -> tuple[str, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        outcome, seconds, peak = fresh.submit(_read_within_a_gigabyte, path).result()
    print(f"{name:20} {seconds:5.2f} s, {peak / 1e6:4.0f} MB: {outcome}", flush=True)
    return outcome, seconds


def extremes(folder: Path) -> Iterator[bool]:
    path = folder / "input"
    path.write_bytes(FAMILIES["WhatsApp"](talk(500_000)))
    outcome, seconds = capped("Ten-year WhatsApp", path)
    yield outcome == "500,000 turns" and seconds < 10
    blanks = [b" " * 1_000_000] * 200
    oversized: dict[str, Callable[[], object]] = {
        "File size": lambda: path.open("r+b").truncate(limits.BYTES + 1),
        "Lines": lambda: path.write_bytes(b"A: b\n" * (limits.LINES + 1)),
        "JSON objects": lambda: path.write_bytes(b"[" + b"{}," * (limits.JSON_OBJECTS + 1)),
        "Nesting": lambda: path.write_bytes(b'{"a":' * 1_000_000),
        "Unpacked zip": lambda: path.write_bytes(zipped({"_chat.txt": blanks})),
        "Unpacked DOCX": lambda: path.write_bytes(zipped({"word/document.xml": blanks})),
        "Unpacked XLSX": lambda: path.write_bytes(zipped({"xl/workbook.xml": blanks})),
    }
    for name, write in oversized.items():
        write()
        outcome, seconds = capped(name, path)
        yield ("more than" in outcome or "nested" in outcome) and seconds < 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        met = [*growth(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 20_000), *extremes(Path(scratch))]
    sys.exit(not all(met))
