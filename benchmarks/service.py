"""`gistline serve` under load, beside the library's batches on the same chats. Run it on an idle machine.

python benchmarks/service.py SAMSUM_FOLDER [--clients 50] [--seconds 300] [--fast]
"""

import argparse
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

from harness import EXAMPLES, as_text, call, serving

from gistline import Dialogue
from gistline.cli import settings
from gistline.evaluation.corpora import load_corpus

MEETING = EXAMPLES / "meeting.vtt"


def summarize(address: str, text: str) -> tuple[int, float]:
    began = time.perf_counter()
    return call(address, "/v1/summarize", {"dialogue": text})[0], time.perf_counter() - began


def metric(address: str, name: str) -> float:
    return next(
        float(line.split()[1]) for line in call(address, "/metrics")[1].decode().splitlines() if line.startswith(name)
    )


def batch_rate(args: argparse.Namespace, chats: list[str]) -> float:
    summarizer = settings.summarizer(args)
    summarizer.load()
    began, worked = time.perf_counter(), time.process_time()
    summarizer.summarize_many(map(Dialogue.from_text, chats))
    rate = len(chats) / (time.perf_counter() - began)
    cost = (time.process_time() - worked) / len(chats)
    print(f"One batch of {len(chats)}: {rate:.2f} chats a second, {cost:.4f} CPU seconds each", flush=True)
    return rate


def under_load(args: argparse.Namespace, address: str, chats: list[str]) -> float:
    texts, replies, memory = cycle(chats), [], []
    began, worked = time.perf_counter(), metric(address, "process_cpu_seconds_total")

    def client() -> None:
        while time.perf_counter() < began + args.seconds:
            replies.append(summarize(address, next(texts)))

    with ThreadPoolExecutor(args.clients) as threads:
        clients = [threads.submit(client) for _ in range(args.clients)]
        for _ in range(5):
            samples = [time.sleep(args.seconds / 100) or metric(address, "process_resident_memory") for _ in range(20)]
            memory.append(f"{max(samples) / 1e6:.0f}")
        for finished in clients:
            finished.result()
    statuses = Counter(status for status, _ in replies)
    rate = statuses[200] / (time.perf_counter() - began)
    cost = (metric(address, "process_cpu_seconds_total") - worked) / len(replies)
    waits = [seconds for _, seconds in replies]
    print(f"{args.clients} clients: {rate:.2f} chats a second, {cost:.4f} CPU seconds each; statuses {dict(statuses)}")
    print(f"Seconds to a reply: median {median(waits):.1f}, 95th percentile {quantiles(waits, n=20)[-1]:.1f}")
    print(f"Peak memory in each fifth of the run: {', '.join(memory)} MB", flush=True)
    return rate


def beside_a_meeting(address: str, chat: str) -> None:
    meeting = "\n".join([as_text(Dialogue.from_text(MEETING.read_text("utf-8")))] * 5)
    alone = summarize(address, chat)[1]
    with ThreadPoolExecutor(1) as thread:
        long = thread.submit(summarize, address, meeting)
        time.sleep(alone)
        beside = summarize(address, chat)[1]
    print(f"A chat: {alone:.2f} s alone, {beside:.2f} s beside a meeting that took {long.result()[1]:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--chats", type=int, default=128, help="how many different ones, and the size of the batch")
    settings.add_engine_arguments(parser)
    args = parser.parse_args()
    chats = [as_text(example.dialogue) for example in load_corpus("samsum", args.corpus, "validation")[-args.chats :]]
    batched = batch_rate(args, chats)
    with serving("--engine", args.engine, *["--fast"] * args.fast) as address:
        print(f"The service has {under_load(args, address, chats) / batched:.0%} of the batch's throughput")
        beside_a_meeting(address, chats[0])


if __name__ == "__main__":
    main()
