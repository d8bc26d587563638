"""SAMSum, DialogSum, VisDial, TweetSumm and TODSum."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

from gistline.dialogue import Dialogue, Turn
from gistline.evaluation.example import Example


def labelled_lines(lines: Iterable[str], name: str) -> Dialogue:
    """Corpora keep one `Speaker: text` to a line."""
    parts = (line.partition(":") for line in lines if line.strip())
    turns = (Turn(head.strip(), text.strip()) if colon else Turn(None, head.strip()) for head, colon, text in parts)
    return Dialogue(tuple(turns), name)


def load_samsum(path: Path, split: str) -> Iterator[Example]:
    for row in json.loads(path.read_bytes()):
        if row["dialogue"]:
            yield Example(labelled_lines(row["dialogue"].splitlines(), row["id"]), "chat", (row["summary"],))


def load_dialogsum(path: Path, split: str) -> Iterator[Example]:
    for row in map(json.loads, path.read_bytes().splitlines()):
        references = tuple(text for field, text in row.items() if field.startswith("summary"))
        yield Example(labelled_lines(row["dialogue"].splitlines(), row["fname"]), "chat", references)


def load_visdial(path: Path, split: str) -> Iterator[Example]:
    """The Dial2Desc task: from ten questions and answers about a picture to its caption."""
    for row in json.loads(path.read_bytes()):
        caption, *rounds = row["dialog"]
        turns = []
        for question, mark, answer in (exchange.partition("?") for exchange in rounds):
            turns += [Turn("A", question + mark), Turn("B", answer.strip())]
        yield Example(Dialogue(tuple(turns), row["img"]), "chat", (caption,))


def load_todsum(path: Path, split: str) -> Iterator[Example]:
    for row in json.loads(path.read_bytes()):
        turns = tuple(Turn(speaker, text.strip()) for speaker, text in zip(cycle(["User", "Agent"]), row["text"]))
        yield Example(Dialogue(turns, row["dialog_id"]), "support", (" ".join(row["summary"]),))


def load_tweetsumm(path: Path, split: str) -> Iterator[Example]:
    """The publisher's JSONL with Kaggle's twcs.csv beside it, or a JSON file that joins the two."""
    threads = _joined_tweets(path) if path.suffix == ".jsonl" else json.loads(path.read_bytes())
    for name, thread in threads.items():
        if references := tuple(filter(None, thread["summaries"])):
            yield Example(labelled_lines(thread["turns"], name), "support", references)


def _joined_tweets(path: Path) -> dict[str, dict[str, list[str]]]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    ids = {row["conversation_id"]: [str(t["tweet_id"]) for t in row["tweet_ids_sentence_offset"]] for row in rows}
    wanted = {tweet for thread in ids.values() for tweet in thread}
    with path.with_name("twcs.csv").open(encoding="utf-8", newline="") as file:
        tweets = {
            tweet["tweet_id"]: f"{'Customer' if tweet['inbound'] == 'True' else 'Agent'}: {tweet['text']}"
            for tweet in csv.DictReader(file)
            if tweet["tweet_id"] in wanted
        }
    return {
        row["conversation_id"]: {
            "turns": [tweets[tweet] for tweet in ids[row["conversation_id"]]],
            "summaries": [" ".join(notes.get("abstractive") or []) for notes in row["annotations"]],
        }
        for row in rows
    }
