"""Slack's workspace export, one day's file from it, and the history that its API returns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from gistline.dialogue import Dialogue
from gistline.readers.fields import Fields, Record, as_text, dig, has, keyword, objects
from gistline.readers.markup import unescape
from gistline.readers.messages import build_dialogue
from gistline.readers.source import Source, naming
from gistline.readers.times import number

_DAY_FILE = re.compile(r"(?!__MACOSX/)(?:.*/)?([^/]+)/\d{4}-\d\d-\d\d\.json")
_CHANNEL_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_USER_LISTS = ("users.json", "org_users.json")
_SPOKEN_SUBTYPES = {"", "botmessage", "memessage", "threadbroadcast", "replybroadcast", "fileshare", "filecomment"}
_REAL_NAME = "real_name|profile.real_name|profile.display_name|display_name|name"
_REFERENCE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


def is_export(source: Source) -> bool:
    names = source.archive.namelist()
    listed = any(PurePosixPath(name).name in _CHANNEL_LISTS + _USER_LISTS for name in names)
    return listed and any(map(_DAY_FILE.fullmatch, names))


def read_export(source: Source) -> Iterator[Dialogue]:
    days: dict[str, list[str]] = defaultdict(list)
    lists: dict[str, list[str]] = defaultdict(list)
    for name in source.archive.namelist():
        if day := _DAY_FILE.fullmatch(name):
            days[_spelled_in_utf8(day[1])].append(name)
        elif (base := PurePosixPath(name).name) in _CHANNEL_LISTS + _USER_LISTS:
            lists[base].append(name)
    source.reserve(name for names in (*days.values(), *lists.values()) for name in names)

    def load(names: Sequence[str]) -> Iterator[Record]:
        for name in names:
            with naming(name):
                yield from objects(source.member(name, name).json)

    channels = list(load([name for base in _CHANNEL_LISTS for name in lists[base]]))
    users = load([name for base in _USER_LISTS for name in lists[base]])
    names = {as_text(user.get("id")): as_text(dig(user, _REAL_NAME)) for user in users}
    names |= {as_text(channel.get("id")): as_text(channel.get("name")) for channel in channels}
    listed = [as_text(dig(channel, "name|id")) for channel in channels]
    for folder in dict.fromkeys([*listed, *days]):
        yield _channel(list(load(days.get(folder, []))), names, folder)


def _spelled_in_utf8(name: str) -> str:
    """Slack writes UTF-8 names without the zip flag that says so."""
    try:
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def is_history(source: Source) -> bool:
    first = dig(source.json, "0|messages.0")
    return has(first, "", "ts") and (keyword(dig(first, "type")) == "message" or has(first, "", "user", "text"))


def read_history(source: Source) -> Iterator[Dialogue]:
    messages = objects(source.json, "" if isinstance(source.json, list) else "messages")
    yield _channel(messages, {}, source.id)


def _channel(messages: Sequence[Record], listed: Mapping[str, str], id: str) -> Dialogue:
    profiles = {
        as_text(message.get("user")): as_text(dig(message["user_profile"], _REAL_NAME))
        for message in messages
        if message.get("user_profile")
    }

    def name(key: object) -> str:
        return listed.get(as_text(key)) or profiles.get(as_text(key)) or ""

    def spell(reference: re.Match[str]) -> str:
        sigil, target, label = reference.groups()
        if sigil == "!":
            return label or f"@{target}"
        return sigil + (name(target) or label or target) if sigil else label or target

    fields = Fields(
        "text|attachments.0.text|attachments.0.fallback",
        "name|username|bot_profile.name|user|bot_id",
        "ts",
        keep=lambda message: keyword(message.get("subtype")) in _SPOKEN_SUBTYPES,
        render=lambda text: unescape(_REFERENCE.sub(spell, as_text(text))),
    )
    ordered = sorted(messages, key=lambda message: number(message.get("ts")) or 0)
    return build_dialogue(fields.messages({**item, "name": name(item.get("user"))} for item in ordered), id)
