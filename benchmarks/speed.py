"""gistline's fast writer, with evidence and the check, beside its peers on the same inputs. Use an idle machine.

    pip install ".[peers]"
    python benchmarks/speed.py CORPORA SmolLM2-1.7B-Instruct-Q4_K_M.gguf

CORPORA holds samsum/ and ami/.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import peers
from harness import GISTLINE, as_text, process, timed

from gistline import Dialogue, Summarizer
from gistline.evaluation.corpora import load_corpus
from gistline.evaluation.example import Example
from gistline.evaluation.overlap import overlap_scores

Run = tuple[float, list[str]]  # seconds, and the summaries


def compare(work: str, examples: Sequence[Example], ours: Run, peer: str, theirs: Run) -> None:
    def cell(run: Run) -> str:
        rouge = overlap_scores(run[1], [example.references for example in examples])["ROUGE-1"]
        return f"{run[0]:.1f} s, {rouge.value:.1f}"

    print(f"| {work} | {cell(ours)} | {peer} | {cell(theirs)} | {theirs[0] / ours[0]:.1f} |", flush=True)


def one_by_one(summarize: Callable[[Dialogue], str], examples: Sequence[Example]) -> Run:
    return timed(lambda: [summarize(example.dialogue) for example in examples])


def batches(args: argparse.Namespace) -> None:
    chats, summarizer = load_corpus("samsum", args.corpora / "samsum", "validation")[-200:], loaded("brief")
    dialogues = [chat.dialogue for chat in chats]
    ours = timed(lambda: [summary.text for summary in summarizer.summarize_many(dialogues)])
    for name, load in (
        ("transformers, float32", peers.transformers_fp32),
        ("CTranslate2, int8", peers.ctranslate2_int8),
    ):
        (peer := load())(dialogues[:1])
        compare("200 chats, `brief`", chats, ours, name, timed(peer, dialogues))


def chats(args: argparse.Namespace) -> None:
    warm_up, *examples = load_corpus("samsum", args.corpora / "samsum", "validation")[-13:]
    summarizer, llama = loaded("brief"), peers.LlamaCpp(args.gguf)
    llama.chat(warm_up.dialogue)
    ours = one_by_one(lambda dialogue: summarizer.summarize(dialogue).text, examples)
    compare("12 chats, one by one", examples, ours, "llama.cpp", one_by_one(llama.chat, examples))


def meetings(args: argparse.Namespace) -> None:
    summarizer, llama = loaded("full"), peers.LlamaCpp(args.gguf)
    examples = list(islice((e for e in load_corpus("ami", args.corpora / "ami", "test") if llama.fits(e.dialogue)), 3))
    ours = one_by_one(lambda dialogue: summarizer.summarize(dialogue).text, examples)
    names = ", ".join(example.dialogue.id for example in examples)
    compare(f"AMI's {names}, `full`", examples, ours, "llama.cpp", one_by_one(llama.meeting, examples))


def quotations(args: argparse.Namespace) -> None:
    examples, ours, theirs = load_corpus("ami", args.corpora / "ami", "test"), [], []
    with tempfile.TemporaryDirectory() as folder:
        for example in examples:
            (path := Path(folder, "meeting.txt")).write_text(as_text(example.dialogue), "utf-8")
            quoted = process(GISTLINE, path, "--engine", "quote", "--format", "json")
            ours.append((quoted.seconds, text := json.loads(quoted.output)["text"]))
            ranked = process(sys.executable, Path(__file__).with_name("lexrank.py"), path, str(len(text.split())))
            theirs.append((ranked.seconds, ranked.output.decode()))
    totals = [(sum(seconds for seconds, _ in runs), [text for _, text in runs]) for runs in (ours, theirs)]
    compare("20 AMI meetings, `--engine quote`, whole processes", examples, totals[0], "sumy LexRank", totals[1])


def loaded(length: str) -> Summarizer:
    summarizer = Summarizer(length=length, fast=True)
    summarizer.summarize(Dialogue.from_text("Ana: Can we ship on Friday?\nRaj: Yes, I'll tell the client."))
    return summarizer


if __name__ == "__main__":
    benchmarks = {benchmark.__name__: benchmark for benchmark in (batches, chats, meetings, quotations)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("gguf", type=Path)
    parser.add_argument("--only", nargs="+", choices=benchmarks, default=benchmarks)
    arguments = parser.parse_args()
    print("| Work | gistline: time, ROUGE-1 | Peer | Its time, ROUGE-1 | Times as fast |\n|---|---|---|---|---|")
    for name in arguments.only:
        benchmarks[name](arguments)
