"""The ways in which a sentence can refer to a speaker."""

import re
from collections import Counter
from collections.abc import Iterator

from gistline.dialogue import Dialogue
from gistline.text.words import STOP_WORDS, UNSPACED, word_set

_BRACKETS = re.compile(r"\s*[(\[][^()\[\]]*[)\]]")
_SURNAME_FIRST = re.compile(r"([^\s,]+), ([^\s,]*[a-z][^\s,A-Z]*)")
TITLES = word_set("mr mrs ms miss dr prof hon sir")
ROLES = word_set("""
    agent assistant caller chair client customer designer doctor engineer expert guest host manager nurse
    operator patient person rep speaker support user
""")


def display_name(label: str) -> str:
    """How a sentence names this speaker: "Lindqvist, Maja (Ops)" is "Maja Lindqvist"."""
    name = _BRACKETS.sub("", label).strip() or label
    if name.isdecimal() and len(name) < 4:  # a bare "1" would be taken for a number
        return f"Speaker {name}"
    return f"{parts[2]} {parts[1]}" if (parts := _SURNAME_FIRST.fullmatch(name)) else name


def is_role(name: str) -> bool:
    """Whether a sentence would put "the" before it: "Project Manager", but not "Nurse Folake"."""
    return name.casefold().rpartition(" ")[2] in ROLES


def whole_words(phrases: list[str]) -> str:
    """A pattern for any of the phrases, the longest first, but not inside a longer word."""
    choices = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return rf"(?<![^\W{UNSPACED}])(?:{choices})(?![^\W{UNSPACED}])"


class Cast:
    """The speakers of one dialogue, with their roles and aliases."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.labels = dialogue.speakers
        plain = Counter(map(display_name, self.labels))
        # Two speakers who differ only in their brackets keep them.
        self.names = {label: name if plain[name := display_name(label)] == 1 else label for label in self.labels}
        self._by_alias: dict[str, str | None] = {}  # None where speakers share the alias
        for label in self.labels:
            for alias in _aliases(self.names[label], dialogue.roles.get(label)):
                self._by_alias[alias] = None if alias in self._by_alias else label
        for label, name in self.names.items():
            self._by_alias[name.casefold()] = label
            if not label.isdecimal():
                self._by_alias[label.casefold()] = label
        self._pattern = re.compile(whole_words(list(self._by_alias)), re.IGNORECASE)

    def mentions(self, text: str) -> Iterator[tuple[re.Match[str], str | None]]:
        """Each place that names a speaker, with the label if only one speaker fits."""
        for match in self._pattern.finditer(text):
            if match[0] not in STOP_WORDS:  # "will" and "a" are not the speakers Will and A
                yield match, self._by_alias.get(match[0].casefold())

    def mentioned(self, text: str) -> list[str]:
        return [label for _, label in self.mentions(text) if label]

    def swapped(self, text: str, one: str, other: str) -> str:
        """The text with two speakers in each other's places."""
        swaps = {one: self.names[other], other: self.names[one]}
        for match, label in reversed(list(self.mentions(text))):
            if label in swaps:
                name = swaps[label].lower() if match[0].islower() else swaps[label]
                text = text[: match.start()] + name + text[match.end() :]
        return text

    def without_names(self, text: str) -> str:
        return self._pattern.sub(lambda match: match[0] if match[0] in STOP_WORDS else " ", text)


def _aliases(name: str, role: str | None) -> set[str]:
    parts = name.casefold().replace(".", " ").split()
    aliases = {role.casefold()} if role else set()
    if ROLES.intersection(parts):  # "project" alone does not mean the Project Manager
        return aliases | (ROLES & set(parts))
    return aliases | {part for part in parts if len(part) > 1 and part.isalpha() and part not in TITLES}
