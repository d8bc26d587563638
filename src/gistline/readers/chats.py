"""The JSON of Telegram, Discord and chat assistants."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timezone

from gistline.dialogue import Dialogue
from gistline.readers.fields import Fields, Record, as_text, dig, has, keyword, objects
from gistline.readers.messages import build_dialogue
from gistline.readers.source import Source
from gistline.readers.times import number

_TELEGRAM = Fields(
    "text",
    "from",
    "sent|date",
    keep=lambda message: keyword(message.get("type")) != "service",
    render=lambda text: "".join(map(as_text, text if isinstance(text, list) else [text])),
)
# Older exports number the types. Commands and their answers are messages too.
_DISCORD_MESSAGES = {"default", "reply", "chatinputcommand", "contextmenucommand", "0", "19", "20", "23"}
_DISCORD = Fields(
    "content|embeds.0.description",
    "author.nickname|author.global_name|author.name|author.username",
    "timestamp",
    keep=lambda message: (
        keyword(message.get("type", "default")) in _DISCORD_MESSAGES
        and bool(message.get("content") or dig(message, "author.isBot"))
    ),
)
_NOT_SPOKEN_ROLES = {"system", "developer", "tool", "function"}
_TEXT_PARTS = {"", "text", "inputtext", "outputtext", "multimodaltext", "audiotranscription"}


def _assistant_text(content: object) -> str:
    parts = content if isinstance(content, list) else [content]
    return as_text([part for part in parts if keyword(dig(part, "type|content_type")) in _TEXT_PARTS])


_OPENAI = Fields(
    "content|refusal",
    "name|role|author.role",
    "create_time|created_at|timestamp",
    role="role|author.role",
    keep=lambda message: (
        keyword(dig(message, "role|author.role")) not in _NOT_SPOKEN_ROLES and message.get("recipient", "all") == "all"
    ),
    render=_assistant_text,
)


def is_telegram(source: Source) -> bool:
    first = dig(source.json, "messages.0")
    return has(source.json, "chats|left_chats", "list") or (
        has(first, "", "type", "date") and any(has(first, "", key) for key in ("from", "from_id", "actor", "action"))
    )


def read_telegram(source: Source) -> Iterator[Dialogue]:
    account = objects(source.json, "chats.list") + objects(source.json, "left_chats.list")
    for chat in account or objects([source.json]):
        records = ({**message, "sent": _telegram_time(message)} for message in objects(chat, "messages"))
        messages = _TELEGRAM.messages(records, source.options.date_order)
        yield build_dialogue(messages, as_text(dig(chat, "name|id")) or source.id)


def _telegram_time(message: Record) -> datetime | None:
    """`date` is local with no zone. Its distance from `date_unixtime` is the zone, summer time included."""
    sent = None
    with suppress(ValueError, OverflowError, OSError):
        if (seconds := number(message.get("date_unixtime"))) is not None:
            sent = datetime.fromtimestamp(seconds, UTC)
            local = datetime.fromisoformat(as_text(message.get("date")))
            sent = sent.astimezone(timezone(local.replace(tzinfo=UTC) - sent))
    return sent


def is_discord(source: Source) -> bool:
    return has(source.json, "", "guild", "channel", "messages")


def read_discord(source: Source) -> Iterator[Dialogue]:
    messages = _DISCORD.messages(objects(source.json, "messages"), source.options.date_order)
    yield build_dialogue(messages, as_text(dig(source.json, "channel.name")) or source.id)


def _message_list(document: object) -> object:
    return document if isinstance(document, list) else dig(document, "messages|input")


def is_openai(source: Source) -> bool:
    first = dig(_message_list(source.json), "0")
    spoken = has(first, "", "role", "content") and dig(first, "speaker|conversation_id|start") is None
    known = keyword(dig(first, "role")) in {"user", "assistant", *_NOT_SPOKEN_ROLES}
    return (spoken and known) or has(source.json, "", "mapping", "current_node")


def read_openai(source: Source) -> Iterator[Dialogue]:
    document = source.json
    records = _shown_branch(document) if has(document, "mapping") else objects(_message_list(document))
    if has(document, "choices.0.message"):
        records = [*records, dig(document, "choices.0.message")]
    messages = [
        message._replace(speaker=keyword(message.role)) if message.speaker == message.role else message
        for message in _OPENAI.messages(records, source.options.date_order)
    ]
    yield build_dialogue(messages, as_text(dig(document, "id|conversation_id|title")) or source.id)


def _shown_branch(document: object) -> list[Record]:
    """ChatGPT's export is a tree, with a branch for each edit. Follow the current one back to its root."""
    nodes = dict(dig(document, "mapping"))
    node = nodes.pop(as_text(dig(document, "current_node")), None)
    branch = []
    while node:
        if has(node, "message"):
            branch.append(node["message"])
        node = nodes.pop(as_text(dig(node, "parent")), None)
    return branch[::-1]
