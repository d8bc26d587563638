"""Rows with named fields, from a table or from JSON: one for each turn, or one for each conversation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import chain, islice, pairwise

from gistline.dialogue import Dialogue
from gistline.errors import InputError, some_of
from gistline.readers.columns import recognize
from gistline.readers.fields import Record, as_text, dig, has, is_true, keyword, objects
from gistline.readers.labels import split_speakers
from gistline.readers.messages import Message, When, build_dialogue, visible
from gistline.readers.source import Source
from gistline.readers.times import read_times

_WHOLE_CONVERSATION = ("transcript", "dialog", "conversation", "turns", "messages", "utterances", "chatlog")
_TURN_LISTS = "turns|messages|utterances|segments|dialogue|dialog|transcript|conversation|meeting_transcripts"
NESTED_TALK = f"{_TURN_LISTS}|conversations|comments|conversation_parts|mapping|results|Transcript"
ID_KEYS = "id|conversation_id|dialogue_id|call_id|fname"
_WRAPPED_LISTS = "conversations|dialogues|tickets|chats|data|results|records|rows|items"
_PRIVATE_KINDS = {"private", "internal", "note", "internalnote", "privatenote", "whisper", "directmessage"}


def read_json(source: Source) -> Iterator[Dialogue | Source]:
    """JSON of no known producer: find the list of turns, or of conversations."""
    document = source.json
    id = as_text(dig(document, ID_KEYS)) or source.id
    if isinstance(document, dict):
        yield from _read_object(document, source, id)
    elif not isinstance(document, list) or not document:
        yield build_dialogue([], id)
    elif all(isinstance(item, str) for item in document):
        yield source.part("\n".join(document), id)
    elif all(isinstance(item, list) and len(item) == 2 and isinstance(item[1], str) for item in document):
        yield build_dialogue((Message(as_text(speaker), text) for speaker, text in document), id)
    elif any(map(holds_conversation, document)):
        yield from (source.part(item, f"{id}-{number}") for number, item in enumerate(document, 1))
    else:
        yield from read_records(objects(document), source)


def _read_object(document: Record, source: Source, id: str) -> Iterator[Dialogue | Source]:
    lists = [key for key, value in document.items() if isinstance(value, list) and value]
    turns = next((key for key in _TURN_LISTS.split("|") if key in lists), None)
    if not turns and (text := recognize(document).get("text")) and text not in lists:
        yield from read_records([document], source)
        return
    lists = [key for key in lists if has(document[key], "0")]
    known = turns or next((key for key in _WRAPPED_LISTS.split("|") if key in lists), None)
    nested = lists or [key for key, value in document.items() if isinstance(value, dict)]
    if known or len(nested) == 1:
        yield source.part(_with_roles(document[known or nested[0]], document.get("roles")), id)
    elif lists and len(lists) == len(document):
        yield from (source.part(turns, key) for key, turns in document.items())
    else:
        raise _no_text(list(document))


def _with_roles(turns: object, roles: object) -> object:
    """`gistline read` lists the roles once, beside the turns."""
    if not (isinstance(roles, dict) and isinstance(turns, list)):
        return turns
    return [
        {"role": roles.get(as_text(turn.get("speaker"))), **turn} if isinstance(turn, dict) else turn for turn in turns
    ]


def holds_conversation(item: object) -> bool:
    if not isinstance(item, dict):
        return isinstance(item, list)
    return isinstance(dig(item, NESTED_TALK), list | dict)


def _no_text(names: Sequence[str]) -> InputError:
    return InputError(
        f"none of its fields ({some_of(name[:30] for name in names)}) is named as a conversation's text. "
        "Call it 'text', beside a 'speaker'; or 'dialogue', if it holds a whole transcript."
    )


def read_records(records: Sequence[Record], source: Source) -> Iterator[Dialogue | Source]:
    layout = Layout.of(records)
    if layout.has_transcripts:
        for number, record in enumerate(records, 1):
            fallback = f"{source.id}-{number}" if len(records) > 1 else source.id
            yield source.part(layout.transcript(record), layout.id(record) or fallback)
        return
    conversations: dict[str, list[Record]] = defaultdict(list)
    id = source.id
    for cell, record in zip(_conversation_ids(records, layout), records, strict=True):
        id = cell or id  # merged cells hold the value in their first row only
        conversations[id].append(record)
    # What a time or a speaker's spelling means shows in the whole file, so all are read together.
    messages = iter(layout.messages(list(chain(*conversations.values())), source.options.date_order))
    for id, found in conversations.items():
        yield build_dialogue(oldest_first(list(islice(messages, len(found)))), id)


@dataclass(frozen=True)
class Layout:
    """Which field holds each part, and whether a record is a whole conversation or one turn."""

    columns: dict[str, str]
    has_transcripts: bool = False

    @classmethod
    def of(cls, records: Sequence[Record]) -> "Layout":
        names = list(dict.fromkeys(name for record in records for name in record))
        columns = recognize(names)
        if "text" not in columns:
            raise _no_text(names)
        sample = records[:20]
        if any("\n" in as_text(record.get(columns.get("conversation", ""))).strip() for record in sample):
            columns["text"] = columns.pop("conversation")  # no id has several lines; `text` is something about it
        return cls(columns, _are_transcripts(cls(columns).column(sample, "text"), columns))

    def name(self, record: Record, part: str) -> str | None:
        """Records of JSON need not agree on their keys, so one without the usual key is asked for its own."""
        name = self.columns.get(part)
        return name if name is None or name in record else recognize(record).get(part)

    def cell(self, record: Record, part: str) -> object:
        name = self.name(record, part)
        return None if name is None else record[name]

    def column(self, records: Sequence[Record], part: str) -> list[object]:
        if (name := self.columns.get(part)) is None:
            return [None] * len(records)
        return [record[name] if name in record else self.cell(record, part) for record in records]

    def id(self, record: Record) -> str:
        """Of a record that is a whole conversation."""
        return as_text(self.cell(record, "id" if "id" in self.columns else "conversation")).strip()

    def transcript(self, record: Record) -> object:
        content = self.cell(record, "text")
        return content if isinstance(content, list | dict) else as_text(content)

    def privacy(self, records: Sequence[Record]) -> list[bool]:
        flags = (self.column(records, part) for part in ("private", "public", "visibility"))
        return [
            is_true(private) or bool(keyword(public) and not is_true(public)) or keyword(kind) in _PRIVATE_KINDS
            for private, public, kind in zip(*flags, strict=True)
        ]

    def messages(self, records: Sequence[Record], date_order: str | None) -> list[Message]:
        """Of records that are turns."""
        column = partial(self.column, records)
        starts, dates = _times(column("start"), column("date"), column("time"), self.columns, date_order)
        speakers = _one_spelling([dig(cell, "name|username|id") or cell for cell in column("speaker")])
        roles = _one_spelling(column("role"))
        speakers = [speaker or role for speaker, role in zip(speakers, roles, strict=True)]
        return list(map(Message, speakers, map(as_text, column("text")), starts, self.privacy(records), roles, dates))


def _are_transcripts(texts: Sequence[object], columns: dict[str, str]) -> bool:
    named = any(word in keyword(columns["text"]) for word in _WHOLE_CONVERSATION)
    if named and "speaker" not in columns and "start" not in columns:
        return True
    if keyword(columns.get("speaker")).startswith("speaker"):
        return False
    sample = [text for text in texts if text]
    if named and any(isinstance(text, list) for text in sample):
        return True
    labelled = [sum(map(bool, split_speakers(as_text(text)[:2000].splitlines()))) for text in sample]
    needed = 1 if named else 2  # labelled lines that make a cell a transcript
    return (named or "speaker" not in columns) and sum(count >= needed for count in labelled) * 2 > len(sample)


def _times(
    starts: list[object], days: list[object], clocks: list[object], columns: dict[str, str], order: str | None
) -> tuple[list[When], list[datetime | None]]:
    """What places each turn, and its date where that is a second thing."""

    def read(values: Sequence[object], part: str) -> list[When]:
        in_milliseconds = keyword(columns.get(part)).endswith(("ms", "millis", "milliseconds"))
        per_second = 1000 if in_milliseconds else 1 if part == "start" else None
        return read_times(values, order, per_second=per_second)

    offsets = read(starts, "start")
    if "date" in columns and "time" in columns and not all(isinstance(at, datetime) for at in read(clocks[:1], "time")):
        clocks = [_on_day(day, clock) for day, clock in zip(days, clocks, strict=True)]
    sent = read(clocks if "time" in columns else days, "time")
    placed = offsets if any(at is not None for at in offsets) else sent
    return placed, [at if isinstance(at, datetime) else None for at in sent]


def _on_day(day: object, clock: object) -> object:
    if ":" not in as_text(clock):
        return clock
    return f"{day.date() if isinstance(day, datetime) else as_text(day).strip()} {as_text(clock).strip()}"


def _one_spelling(cells: Sequence[object]) -> list[str]:
    """`Agent`, `agent` and `agent.` in one column are one speaker, in the spelling used most."""
    labels = [visible(as_text(cell)).strip() for cell in cells]
    usual: dict[str, str] = {}
    spelled = {
        label: usual.setdefault(keyword(label) if label.rstrip(".:").isalpha() else label, label.removesuffix(":"))
        for label, _ in Counter(labels).most_common()
    }
    return [spelled[label] for label in labels]


def _conversation_ids(records: Sequence[Record], layout: Layout) -> list[str]:
    cells = layout.column(records, "conversation")
    if not any(cell is not None for cell in cells):
        row_ids = layout.column(records, "id")
        filled = [text for cell in row_ids if (text := as_text(cell))]
        cells = row_ids if are_conversation_ids(len(set(filled)), len(filled)) else cells
    return list(map(as_id, cells))


def are_conversation_ids(distinct_ids: int, ids: int) -> bool:
    """A bare `id` numbers conversations if it repeats, and turns if it does not."""
    return distinct_ids * 3 <= ids * 2


def as_id(cell: object) -> str:
    return visible(as_text(cell)).strip().removesuffix(".0")


def oldest_first(messages: list[Message]) -> list[Message]:
    """Help desks and APIs often list the newest first."""
    sent = [message.when.replace(tzinfo=None) for message in messages if isinstance(message.when, datetime)]
    backwards = len(sent) == len(messages) and sent[0] > sent[-1] and all(a >= b for a, b in pairwise(sent))
    return messages[::-1] if backwards else messages
