"""Typed or pasted text: lines of `Name: text`, or prose that names nobody."""

from collections.abc import Iterator, Sequence

from gistline.readers.labels import speaker_labels, split_bracketed_label, split_label
from gistline.readers.messages import Message


def read_plain(lines: Sequence[str]) -> Iterator[Message]:
    filled = [line for line in lines if line.strip()]
    bracketed = sum(1 for line in filled if split_bracketed_label(line)) * 2 > len(filled)
    splits = [(split_bracketed_label if bracketed else split_label)(line) for line in lines]
    speakers = speaker_labels((split[0] for split in splits if split), len(filled))
    speaker: str | None = None
    said: list[str] = []
    for line, split in zip(lines, splits, strict=True):
        if split and split[0] in speakers:
            yield Message(speaker, "\n".join(said))
            speaker, said = split[0], [split[1].rstrip()]
        elif speaker is None:
            yield Message(None, line)
        else:
            said.append(line.strip())
    yield Message(speaker, "\n".join(said))
