"""gistline's fast writer beside its peers, on the same inputs in one run. Run it on an idle machine.

python benchmarks/speed.py chats SAMSUM_FOLDER
python benchmarks/speed.py meeting AMI_FOLDER SmolLM2-1.7B-Instruct-Q4_K_M.gguf
python benchmarks/speed.py commands AMI_FOLDER
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

from gistline import Dialogue, Summarizer
from gistline.engines import prompts
from gistline.evaluation.corpora import load_corpus
from gistline.runtime.checkpoint import FAST, Checkpoint

CORES = len(os.sched_getaffinity(0))
EXAMPLES = Path(__file__).parent.parent / "examples"


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def as_text(dialogue: Dialogue) -> str:
    return "\n".join(f"{turn.speaker}: {turn.text}" for turn in dialogue.turns)


def compare(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{work}: gistline {ours:.3f} s, {peer} {theirs:.3f} s, {theirs / ours:.1f}x", flush=True)


def transformers_fp32() -> Callable[[Sequence[Dialogue]], object]:
    """The same weights, adapter merged, greedy, in batches sorted by length. It checks nothing."""
    import torch
    from safetensors.torch import load_file
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    checkpoint = Checkpoint.shipped(FAST)
    model = T5ForConditionalGeneration.from_pretrained(checkpoint.base_folder())
    tokenizer = AutoTokenizer.from_pretrained(checkpoint.base_folder())
    adapter = load_file(checkpoint.adapter)
    for name in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        model.get_submodule(name).weight.data += adapter[f"{name}.up"].float() @ adapter[f"{name}.down"].float()

    @torch.inference_mode()
    def summarize(dialogues: Sequence[Dialogue]) -> None:
        texts = sorted((prompts.brief(as_text(dialogue)) for dialogue in dialogues), key=len)
        for start in range(0, len(texts), 16):
            batch = tokenizer(texts[start : start + 16], return_tensors="pt", padding=True)
            model.generate(**batch, max_new_tokens=100)

    return summarize


def chats(args: argparse.Namespace) -> None:
    dialogues = [example.dialogue for example in load_corpus("samsum", args.corpus, "validation")[-128:]]
    systems = (Summarizer(length="brief", fast=True).summarize_many, transformers_fp32())
    alone, batched = [], []
    for summarize in systems:
        summarize(dialogues[-2:])
        alone.append(sum(seconds(lambda run=summarize, one=one: run([one])) for one in dialogues[:24]) / 24)
        batched.append(seconds(lambda run=summarize: run(dialogues)) / len(dialogues))
    compare("a chat alone (24)", alone[0], "transformers fp32", alone[1])
    compare(f"a chat in a batch ({len(dialogues)})", batched[0], "transformers fp32", batched[1])


def meeting(args: argparse.Namespace) -> None:
    from llama_cpp import Llama

    dialogue = load_corpus("ami", args.corpus, "test")[0].dialogue
    summarizer = Summarizer(fast=True)
    summarizer.summarize(EXAMPLES / "chat.txt")
    ours = seconds(lambda: summarizer.summarize(dialogue))
    llama = Llama(str(args.gguf), n_ctx=8192, n_threads=CORES, n_threads_batch=CORES, verbose=False)
    request = f"{as_text(dialogue)}\n\nSummarize this meeting: its topics, decisions, actions and open problems."
    theirs = seconds(
        lambda: llama.create_chat_completion([{"role": "user", "content": request}], max_tokens=400, temperature=0)
    )
    compare(f"meeting {dialogue.id}", ours, "llama.cpp", theirs)


def commands(args: argparse.Namespace) -> None:
    """Whole processes, with their peak memory."""
    meetings = load_corpus("ami", args.corpus, "test")
    lines = "\n".join(as_text(example.dialogue) for example in meetings).split("\n")
    chat, meeting = str(EXAMPLES / "chat.txt"), str(EXAMPLES / "meeting.vtt")
    with tempfile.TemporaryDirectory() as folder:
        sized = []
        for size in (6_000, 60_000):
            words = accumulate(len(line.partition(": ")[2].split()) for line in lines)
            sized.append(str(path := Path(folder, f"{size}-words.txt")))
            path.write_text("\n".join(line for line, total in zip(lines, words, strict=True) if total <= size))
        for arguments in (
            ["--help"],
            *([path] for path in (chat, meeting, sized[0])),
            *([path, "--fast"] for path in (chat, meeting, *sized)),
            *([path, "--engine", "quote"] for path in sized),
            *(["ask", path, "What will the case be made of?", "--fast"] for path in sized),
            *(["check", path, "--summary", "The case will be made of rubber.", "--fast"] for path in sized),
        ):
            began = time.perf_counter()
            process = subprocess.Popen(
                [Path(sys.executable).with_name("gistline"), *arguments], stdout=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            shown = " ".join(Path(argument).name for argument in arguments)
            took = time.perf_counter() - began
            print(
                f"gistline {shown}: {took:.2f} s, {usage.ru_maxrss / 1024:.0f} MB, status {status}",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    benchmarks = {benchmark.__name__: benchmark for benchmark in (chats, meeting, commands)}
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("gguf", type=Path, nargs="?")
    arguments = parser.parse_args()
    benchmarks[arguments.benchmark](arguments)
