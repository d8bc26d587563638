"""Word error rate and real-time factor on WAV clips with STM references beside them.

python benchmarks/audio.py FOLDER [MODEL ...]

"""

import argparse
import re
import time
from pathlib import Path

from faster_whisper import decode_audio

from gistline.readers import read
from gistline.readers.audio import DEFAULT_MODEL, whisper
from gistline.readers.audio.tracks import RATE

FILLERS = {"um", "uh", "mm", "hmm", "mhm", "er"}


def words(text: str) -> list[str]:
    found = re.findall(r"[a-z0-9']+", text.lower())
    return ["okay" if word == "ok" else word for word in found if word not in FILLERS]


def reference(stm: Path) -> list[str]:
    rows = sorted((line.split(maxsplit=5) for line in stm.read_text().splitlines()), key=lambda row: float(row[3]))
    return words(" ".join(row[5] for row in rows))


def edits(expected: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for count, word in enumerate(expected, 1):
        above, row = row, [count]
        for index, other in enumerate(heard):
            row.append(min(above[index] + (word != other), above[index + 1] + 1, row[-1] + 1))
    return row[-1]


def measure(clips: list[Path], model: str) -> None:
    whisper.load(model)
    errors = total = 0
    seconds = cpu = 0.0
    for clip in clips:
        started = time.process_time()
        (dialogue,) = read(clip, whisper_model=model)
        cpu += time.process_time() - started
        expected = reference(clip.with_suffix(".stm"))
        wrong = edits(expected, words(" ".join(turn.text for turn in dialogue.turns)))
        errors, total = errors + wrong, total + len(expected)
        seconds += len(decode_audio(str(clip), RATE)) / RATE
        print(f"{model}  {clip.stem:8} WER {wrong / len(expected):6.1%} of {len(expected)} words", flush=True)
    print(f"{model}  all      WER {errors / total:6.1%} of {total} words, RTF {cpu / seconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("models", nargs="*", default=[DEFAULT_MODEL])
    args = parser.parse_args()
    for model in args.models:
        measure(sorted(args.folder.rglob("*.wav")), model)


if __name__ == "__main__":
    main()
