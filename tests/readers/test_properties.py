"""Seeded property tests. GISTLINE_EXAMPLES=20000 makes a fuzzing run of them."""

import csv
import io
import json
import os
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from gistline.errors import GistlineError
from gistline.readers import FORMAT_NAMES, Options, read_stream, read_text
from gistline.selection import Selection

seeded = settings(
    max_examples=int(os.environ.get("GISTLINE_EXAMPLES", "150")),
    derandomize=True,
    deadline=None,
    database=None,
)

FILES = [path for path in sorted((Path(__file__).parent / "samples").iterdir()) if "expected" not in path.name]
SAMPLES = [path.read_bytes() for path in FILES]
DOCUMENTS = [path.read_bytes() for path in FILES if path.suffix == ".json"]
ARCHIVES = [content for content in SAMPLES if content.startswith(b"PK")]
PIECES = [
    *'\n\t:,;"[]{}<>()-.09\u200e٣²',
    ": ",
    " --> ",
    "0:00",
    "99:99:99",
    "31/31/31",
    "1e999",
    "null",
    "**",
    "\n\n",
]

names = st.sampled_from(["Ana", "Łukasz", "王伟", "#Person1#", "Dr. O'Neil", "Lindqvist, Maja (Ops)"])
speech = st.lists(
    st.sampled_from(["yes", "at 10:30", "café", "好", '"so"', "a, b", "👍", "12"]), min_size=1, max_size=6
)
conversations = st.lists(st.tuples(names, speech.map(" ".join)), min_size=1, max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(PIECES),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["text", "id", "0"]), inner),
    max_leaves=3,
)


def read_bytes(content, input_format=None):
    return read_stream(io.BytesIO(content), "talk", input_format, Options())


def reads_or_refuses(content, input_format=None):
    with suppress(GistlineError):
        for dialogue in read_bytes(content, input_format):
            assert all(turn.text.encode() for turn in dialogue.turns)
            json.dumps([turn.start for turn in dialogue.turns], allow_nan=False)
            assert len(Selection(redact=True).apply(dialogue).turns) == len(dialogue.turns)


def damaged(content, random):
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(content))
        other = random.choice(SAMPLES)[start : start + 60]
        piece = random.choice([random.choice(PIECES).encode()] * 4 + [b"", other])
        content = content[:start] + piece + content[start + random.choice([0, 1, len(piece), 40]) :]
    return content


@seeded
@given(conversations)
def test_every_format_gives_back_the_turns_written_in_it(turns):
    csv.writer(table := io.StringIO()).writerows([("speaker", "text"), *turns])
    timed = [(datetime(2025, 3, 13) + timedelta(seconds=at), *turn) for at, turn in enumerate(turns)]
    for text in (
        table.getvalue(),
        json.dumps([{"speaker": speaker, "text": text} for speaker, text in turns]),
        "".join(f"{speaker}: {text}\n" for speaker, text in turns),
        "".join(f"[{at:%d/%m/%Y, %X}] {speaker}: {text}\n" for at, speaker, text in timed),
        "".join(f"{speaker}  {at:%M:%S}\n{text}\n\n" for at, speaker, text in timed),
        "".join(f"{at:%X} From {speaker} to Everyone:\n\t{text}\n" for at, speaker, text in timed),
        "".join(f"1\n{at:%X},000 --> {at:%X},900\n{speaker}: {text}\n\n" for at, speaker, text in timed),
    ):
        (dialogue,) = read_bytes(text.encode())
        assert [(turn.speaker, turn.text) for turn in dialogue.turns] == turns


@seeded
@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=True))
def test_a_damaged_file_is_read_or_refused(content, random):
    reads_or_refuses(damaged(content, random))


@seeded
@given(st.sampled_from(SAMPLES), st.sampled_from([name for name in FORMAT_NAMES if name != "audio"]))
def test_a_file_forced_into_another_format_is_read_or_refused(content, input_format):
    reads_or_refuses(content, input_format)


@settings(seeded, max_examples=seeded.max_examples // 5)
@given(st.sampled_from(ARCHIVES), st.randoms(use_true_random=True))
def test_an_archive_with_a_damaged_member_is_read_or_refused(content, random):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), random) if random.random() < 0.3 else old.read(name))
    reads_or_refuses(packed.getvalue())


@seeded
@given(st.sampled_from(DOCUMENTS), values, st.randoms(use_true_random=True))
def test_json_with_any_value_anywhere_is_read_or_refused(content, value, random):
    parent = document = json.loads(content)
    while True:
        key = random.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (parent[key] and isinstance(parent[key], dict | list)) or random.random() < 0.2:
            break
        parent = parent[key]
    parent[key] = value
    reads_or_refuses(json.dumps(document).encode())


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5) | names).map("".join))
def test_any_string_is_read_or_refused(text):
    with suppress(GistlineError):
        read_text(text, "talk")
