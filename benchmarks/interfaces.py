"""Every command, library call and endpoint, on a chat and on two long meetings. Use an idle machine.

python benchmarks/interfaces.py CORPORA    (CORPORA holds ami/ and samsum/)
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Sequence
from itertools import accumulate, cycle, islice
from pathlib import Path

from harness import EXAMPLES, GISTLINE, as_text, call, process, serving, timed

import gistline
from gistline.evaluation.corpora import load_corpus

QUESTION, CLAIM = "What will the case be made of?", "The case will be made of rubber."


def row(name: str, cell: Callable[[Path], str], paths: Sequence[Path]) -> None:
    print(f"| {name} | {' | '.join(map(cell, paths))} |", flush=True)


def command(*arguments: str | Path) -> str:
    finished = process(GISTLINE, *arguments)
    return f"{finished.seconds:.2f} s, {finished.megabytes:,.0f} MB"


def commands(paths: Sequence[Path]) -> None:
    row("`gistline`", command, paths[:2])
    row("`gistline --fast`", lambda path: command(path, "--fast", "--format", "json", "-o", saved(path)), paths)
    row("Its words", lambda path: str(len(json.loads(saved(path).read_bytes())["text"].split())), paths)
    for engine in ("quote", "corerank"):
        row(f"`gistline --engine {engine}`", lambda path, engine=engine: command(path, "--engine", engine), paths)
    row("`gistline ask --fast`", lambda path: command("ask", path, QUESTION, "--fast"), paths)
    row("`gistline check --fast`", lambda path: command("check", path, "--summary", CLAIM, "--fast"), paths)
    row("`gistline read`", lambda path: command("read", path), paths)
    row("`gistline render --format docx`", lambda path: command("render", saved(path), "--format", "docx"), paths)


def library(paths: Sequence[Path]) -> None:
    (summarizer := gistline.Summarizer(fast=True)).summarize(EXAMPLES / "support.txt")
    for work, *arguments in ((summarizer.summarize,), (summarizer.ask, QUESTION), (summarizer.check, CLAIM)):

        def seconds(path: Path, work: Callable[..., object] = work, arguments: list[str] = arguments) -> str:
            return f"{timed(work, path, *arguments)[0]:.2f} s"

        row(f"`Summarizer(fast=True).{work.__name__}`", seconds, paths)


def endpoints(paths: Sequence[Path]) -> None:
    with serving("--fast") as address:
        call(address, "/v1/summarize", {"dialogue": (EXAMPLES / "support.txt").read_text("utf-8")})
        bodies = {}
        for path in paths:
            text = {"dialogue": path.read_text("utf-8")}
            (dialogue,) = json.loads(call(address, "/v1/read", text)[1])["conversations"]
            both = {"dialogue": dialogue, "summary": json.loads(saved(path).read_bytes())}
            bodies[path] = {
                "summarize": text,
                "ask": text | {"question": QUESTION},
                "check": text | {"summary": CLAIM},
                "read": text,
                "render": both | {"format": "html"},
                "rename": both | {"speakers": {dialogue["turns"][0]["speaker"]: "Renamed"}},
            }
        for route in bodies[paths[0]]:

            def seconds(path: Path, route: str = route) -> str:
                took, (status, reply) = timed(call, address, f"/v1/{route}", bodies[path][route])
                assert status == 200, reply
                return f"{took:.2f} s"

            row(f"`POST /v1/{route}`", seconds, paths)


def many_messages(corpora: Path, folder: Path) -> None:
    chats = [as_text(example.dialogue) for example in load_corpus("samsum", corpora / "samsum", "train")]
    for count in (10, 100):
        rows = (json.dumps({"id": number, "dialogue": chat}) for number, chat in enumerate(chats[:count]))
        (path := folder / f"{count}.jsonl").write_text("\n".join(rows), "utf-8")
        print(f"`gistline batch --fast`, {count} chats: {command('batch', path, f'{path}.out.jsonl', '--fast')}")
    said = (line.partition(": ")[2] for chat in chats for line in chat.split("\n"))
    lines = [f"{name}: {text}" for name, text in zip(cycle(("Ana", "Raj", "Mei")), islice(said, 100_000))]
    for count in (10_000, 100_000):
        (path := folder / f"{count}.txt").write_text("\n".join(lines[:count]), "utf-8")
        print(f"`gistline --fast`, one chat of {count:,} messages: {command(path, '--fast')}", flush=True)


def saved(path: Path) -> Path:
    return path.with_suffix(".json")


def inputs(corpora: Path, folder: Path) -> list[Path]:
    meetings = load_corpus("ami", corpora / "ami", "test")
    lines = "\n".join(as_text(example.dialogue) for example in meetings).split("\n")
    totals = list(accumulate(len(line.partition(": ")[2].split()) for line in lines))
    texts = {"chat": (EXAMPLES / "chat.txt").read_text("utf-8")} | {
        f"{size}-words": "\n".join(line for line, total in zip(lines, totals, strict=True) if total <= size)
        for size in (6_000, 60_000)
    }
    for name, text in texts.items():
        (folder / f"{name}.txt").write_text(text, "utf-8")
    return [folder / f"{name}.txt" for name in texts]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        files = inputs(args.corpora, Path(name))
        print(f"`gistline --help`: {command('--help')}\n\n| | A chat | 6,000 words | 60,000 words |\n|---|---|---|---|")
        commands(files)
        many_messages(args.corpora, Path(name))  # before the library, whose memory a child process would inherit
        endpoints(files)
        library(files)
