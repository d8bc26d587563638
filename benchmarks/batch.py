"""Bulk jobs: that a broken run gives an unbroken run's output, and what a million calls a day take.

python benchmarks/batch.py kills 10000
python benchmarks/batch.py ray 10000
python benchmarks/batch.py sizing 240 [options of gistline batch]     (on an idle machine)
"""

import argparse
import filecmp
import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Finished, process

ROOT = Path(__file__).parent.parent
BATCH = [Path(sys.executable).with_name("gistline"), "batch"]
QUOTE = ["--engine", "quote"]
CALLS_A_DAY, CORES, LOAD = 1_000_000, 16, 0.7  # the rest of each machine is for peaks and failures
CHATS_IN_A_CALL = 6  # about five minutes of speech


def measured(*arguments: object) -> Finished:
    return process(*BATCH, *map(str, arguments), OMP_NUM_THREADS="1")


def saved(dialogues: Iterable[str], path: Path) -> Path:
    with path.open("w") as file:
        for number, dialogue in enumerate(dialogues):
            print(json.dumps({"id": f"c{number}", "dialogue": dialogue, "queue": number % 7}), file=file)
    return path


def model_written(name: str) -> list[str]:
    return [json.loads(line)["dialogue"] for line in (ROOT / "data/dialogues" / name).read_bytes().splitlines()]


def unbroken(count: int, folder: Path) -> tuple[Path, Path]:
    """Short chats, and their summaries from a run that nothing disturbed."""
    openings = ["\n".join(chat.split("\n")[:3]) for chat in model_written("everyday-chats.jsonl")]
    source = saved(islice(cycle(openings), count), folder / f"{count}.jsonl")
    cost = measured(source, output := folder / f"unbroken-{count}.jsonl", *QUOTE)
    print(f"{count:,} chats, unbroken: {cost.cpu_seconds:.1f} CPU seconds, {cost.megabytes:.0f} MB", flush=True)
    return source, output


def wait_until(share: float, job: subprocess.Popen[bytes], output: Path, whole: Path) -> None:
    """The state grows as the output would."""
    state = output.with_name(f"{output.name}.resume")
    while not (state.exists() and state.stat().st_size > share * whole.stat().st_size):
        if job.poll() is not None:
            raise SystemExit("The job ended before it could be disturbed.")
        time.sleep(0.05)


def compare(what: str, output: Path, whole: Path) -> None:
    if not filecmp.cmp(output, whole, shallow=False):
        raise SystemExit(f"{what}: the output DIFFERS")
    print(f"{what}: the same bytes, {len(output.read_bytes().splitlines()):,} rows")


def kills(count: int, folder: Path, options: list[str]) -> None:
    unbroken(count // 10, folder)
    source, whole = unbroken(count, folder)
    output = folder / "killed.jsonl"
    for share in (0.15, 0.35, 0.55):
        with subprocess.Popen([*BATCH, source, output, *QUOTE]) as job:
            wait_until(share, job, output, whole)
            job.kill()
    measured(source, output, *QUOTE)
    compare("Killed three times", output, whole)


def ray(count: int, folder: Path, options: list[str]) -> None:
    source, whole = unbroken(count, folder)
    output = folder / "ray.jsonl"
    serve = [sys.executable, ROOT / "tests/batch/loopback_cluster.py"]
    with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cluster:
        joining = json.loads(cluster.stdout.readline())
        arguments = [*BATCH, source, output, *QUOTE, "--ray", joining["RAY_ADDRESS"]]
        with subprocess.Popen(arguments, env=os.environ | joining) as job:
            wait_until(0.3, job, output, whole)
            print(file=cluster.stdin, flush=True)
            killed = cluster.stdout.readline().strip()
    compare(f"Two Ray nodes, one worker {killed or 'NOT killed'}", output, whole)


def sizing(count: int, folder: Path, options: list[str]) -> None:
    """One core, start-up included. A long call is several chats in a row."""
    chats = model_written("support.jsonl")
    measured(saved(chats[:1], folder / "first.jsonl"), folder / "first.csv", *options)  # downloads the model
    for joined in (1, CHATS_IN_A_CALL):
        supply = cycle(chats)
        calls = ["\n".join(islice(supply, joined)) for _ in range(max(1, count // joined))]
        source = saved(calls, folder / f"{joined}.jsonl")
        cost = measured(source, folder / f"{joined}.csv", "--kind", "support", *options)
        each = cost.seconds / len(calls)
        cores = CALLS_A_DAY * each / 86_400
        print(
            f"{len(calls)} calls of {sum(len(call.split()) for call in calls) / len(calls):.0f} words: "
            f"{each:.3f} s each ({cost.cpu_seconds / len(calls):.3f} s of CPU), {cost.megabytes:.0f} MB; "
            f"a million a day: {cores:.1f} cores, {math.ceil(cores / (CORES * LOAD))} machines of {CORES}",
            flush=True,
        )


if __name__ == "__main__":
    benchmarks: dict[str, Callable[[int, Path, list[str]], None]] = {run.__name__: run for run in (kills, ray, sizing)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("count", type=int, help="of chats")
    args, options = parser.parse_known_args()
    with TemporaryDirectory() as scratch:
        benchmarks[args.benchmark](args.count, Path(scratch), options)
