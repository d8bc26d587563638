"""Calls a second of the paper-size Leader-Writer, batched, beside the embedded engine. Run it on an idle machine.

    python benchmarks/leader_writer_speed.py

An untrained net never stops writing, so the first run trains one on simulated calls and keeps it under runs/. Its
vocabulary is filled up to the paper's 23,950 words, which cost as much to score as real ones.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch

from gistline import Dialogue, Summarizer
from gistline.evaluation.corpora.simulated import RULES, simulate
from gistline.nets import recipe_of
from gistline.nets.folder import TrainedNet, save_net
from gistline.nets.key_points import load_rules
from gistline.training.comparison import kept_net
from gistline.training.labelling import labelled, vocabulary_of
from gistline.training.own_net import train_net
from gistline.training.trainer import Budget

MODEL = "leader-writer-no-rl"  # reinforcement changes neither the layers nor the search


def train(folder: Path, steps: int) -> TrainedNet:
    recipe, rules = recipe_of(MODEL), load_rules(RULES)
    settings = replace(recipe.presets["paper"], batch=8, warm_up=40, learning_rate=1e-3, dropout=0)  # to learn soon
    examples = [call.example for call in simulate(2000)]
    known = vocabulary_of([labelled(example, recipe, rules) for example in examples], settings.vocabulary, rules.keys)
    filled = replace(known, words=(*known.words, *(f"word{n}" for n in range(len(known), settings.vocabulary))))
    torch.manual_seed(0)
    save_net(TrainedNet(MODEL, recipe.build(settings, filled), rules, ["en"]), start := folder.with_name("untrained"))
    return train_net(MODEL, examples, folder, Budget(steps=steps), validation=(), start=start)


def measure(name: str, summarize: Callable[[Sequence[Dialogue]], Sequence], calls: Sequence[Dialogue]) -> float:
    summarize(calls[:2])  # loads the model
    began, began_cpu = time.perf_counter(), time.process_time()
    summaries = summarize(calls)
    rate, cpu = len(calls) / (time.perf_counter() - began), (time.process_time() - began_cpu) / len(calls)
    words = fmean(len(summary.text.split()) for summary in summaries)
    print(f"{name}: {rate:.1f} calls a second, {1000 * cpu:.0f} CPU ms and {words:.0f} words each", flush=True)
    return rate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=256)
    parser.add_argument("--steps", type=int, default=200, help="of training")
    parser.add_argument("--writer", choices=("default", "fast", "none"), default="default", help="to compare with")
    parser.add_argument("--runs", type=Path, default=Path("runs/leader-writer/speed"))
    args = parser.parse_args()
    folder = args.runs / f"{args.steps}-steps"
    trained = kept_net(folder, lambda folder: train(folder, args.steps))
    examples = [call.example for call in simulate(args.calls, "test")]
    calls = [example.dialogue for example in examples]
    words = fmean(len(example.references[0].split()) for example in examples)
    print(f"{trained.net.size:,} parameters, {torch.get_num_threads()} threads, references of {words:.0f} words")
    measure("The net alone", trained.write, calls)
    ours = measure("With evidence and the check", Summarizer(engine=folder).summarize_many, calls)
    if args.writer != "none":
        embedded = Summarizer("support", fast=args.writer == "fast")
        theirs = measure(f"Embedded engine, {args.writer}", embedded.summarize_many, calls[:32])
        print(f"Leader-Writer is {ours / theirs:.1f}x as fast")


if __name__ == "__main__":
    main()
