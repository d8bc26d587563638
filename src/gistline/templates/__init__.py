"""Kinds of conversation. Each is a TOML file of key points; users can write their own."""

import os
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gistline.errors import TemplateError, UsageError

KINDS = ("meeting", "chat", "support", "medical")
BUILT_IN = (*KINDS, "soap")
TOPIC, DECISION = "topic", "decision"
OVERVIEW = "overview"  # the key for what the whole conversation is about
_SPELLINGS = {str: "text in quotes", list: "a list", bool: "true or false"}


@dataclass(frozen=True)
class KeyPoint:
    key: str
    heading: str
    description: str = ""
    cues: tuple[str, ...] = ()  # phrases by which the planner knows a sentence that belongs here


@dataclass(frozen=True)
class Template:
    name: str
    order: str  # "template" or "conversation"
    points: tuple[KeyPoint, ...]
    detailed: bool = False  # nearly every fact matters, as in a consultation

    @property
    def keys(self) -> list[str]:
        return [point.key for point in self.points]

    def for_a_part(self, key: str) -> str:
        """The overview of one part of a conversation is a topic of the whole."""
        return TOPIC if key == OVERVIEW and TOPIC in self.keys else key


@cache
def built_in(name: str) -> Template:
    if name not in BUILT_IN:
        raise UsageError(f"Unknown kind {name!r}. Choose from auto, {', '.join(BUILT_IN)}.")
    return load_template(Path(__file__).with_name(f"{name}.toml"))


def load_template(source: str | os.PathLike[str]) -> Template:
    """Read a template file, or give the built-in template of that name."""
    path = Path(source)
    if source in BUILT_IN and not path.is_file():
        return built_in(str(source))
    try:
        return _template(tomllib.loads(path.read_text("utf-8-sig")), path.stem)
    except OSError as error:
        raise TemplateError(f"Cannot read the template {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise TemplateError(f"The template {path} is broken: {error}. See docs/templates.md.") from error


def _template(fields: dict[str, Any], default_name: str) -> Template:
    _expect(fields, {"name": str, "order": str, "detailed": bool, "points": list})
    if (order := fields.get("order", "template")) not in ("template", "conversation"):
        raise ValueError(f'order must be "template" or "conversation", not {order!r}')
    points = tuple(map(_key_point, fields.get("points", [])))
    template = Template(fields.get("name", default_name), order, points, fields.get("detailed", False))
    if not template.points:
        raise ValueError("it needs at least one [[points]] table with a key")
    if twice := [key for key in template.keys if template.keys.count(key) > 1]:
        raise ValueError(f"the key {twice[0]!r} is defined twice")
    return template


def _key_point(fields: Any) -> KeyPoint:
    if not isinstance(fields, dict) or "key" not in fields:
        raise ValueError("each [[points]] table needs a key")
    _expect(fields, {"key": str, "heading": str, "description": str, "cues": list})
    key, cues = fields["key"], fields.get("cues", [])
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_ -]*", key):
        raise ValueError(f"the key {key!r} must be letters a to z, digits and underscores")
    if not all(isinstance(cue, str) and cue.strip() for cue in cues):
        raise ValueError(f"the cues of {key!r} must be a list of phrases")
    heading = fields.get("heading", key.replace("_", " ").capitalize())
    return KeyPoint(key, heading, fields.get("description", ""), tuple(cues))


def _expect(fields: dict[str, Any], types: dict[str, type]) -> None:
    for name, value in fields.items():
        if name not in types:
            raise ValueError(f"unknown field {name!r}; choose from {', '.join(types)}")
        if not isinstance(value, types[name]):
            raise ValueError(f"{name} must be {_SPELLINGS[types[name]]}")
