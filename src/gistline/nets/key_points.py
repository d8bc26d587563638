"""Labelling the sentences of a summary with key points, by rules that the user can edit."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator

from gistline.errors import InputError, TemplateError
from gistline.readers.source import Source, naming, opened
from gistline.templates import KeyPoint, Template, built_in
from gistline.text.sentences import sentences

SUPPORT_RULES = Path(__file__).with_name("support_rules.toml")


def key_of(label: str) -> str:
    """One key for "User approval", "user-approval" and "user_approval"."""
    return re.sub(r"[\s_-]+", "_", label.strip().casefold())


class Rule(BaseModel, frozen=True, extra="forbid"):
    key: str = Field(pattern=r"\w")
    heading: str = ""
    patterns: tuple[str, ...] = ()  # regular expressions, in any letter case

    @field_validator("key")
    @classmethod
    def _as_key(cls, label: str) -> str:
        return key_of(label)

    @field_validator("patterns")
    @classmethod
    def _are_patterns(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            try:
                if re.search(pattern, ""):
                    raise ValueError(f"{pattern!r} matches every sentence")
            except re.error as error:
                raise ValueError(f"{pattern!r} is no regular expression ({error})") from None
            if "\b" in pattern:
                raise ValueError(f"{pattern!r} needs single quotes, or TOML reads \\b as a backspace")
        return patterns


class Rules(BaseModel, frozen=True, extra="forbid"):
    points: tuple[Rule, ...] = Field(min_length=1)  # the first that matches wins
    opening: str = ""  # the key of a first sentence that none matches; by default the last point's

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if twice := [key for key in self.keys if self.keys.count(key) > 1]:
            raise ValueError(f"the key {twice[0]!r} is defined twice")
        if self.opening and key_of(self.opening) not in self.keys:
            raise ValueError(f"the opening {self.opening!r} is not one of the keys")
        return self

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(point.key for point in self.points)

    @property
    def template(self) -> Template:
        support = built_in("support")
        points = tuple(KeyPoint(p.key, p.heading or p.key.replace("_", " ").capitalize()) for p in self.points)
        is_usual = {(p.key, p.heading) for p in points} <= {(p.key, p.heading) for p in support.points}
        return support if is_usual else Template(support.name, "conversation", points)

    @cached_property
    def _patterns(self) -> list[tuple[str, re.Pattern[str]]]:
        return [(point.key, re.compile(pattern, re.IGNORECASE)) for point in self.points for pattern in point.patterns]

    def match(self, sentence: str) -> str | None:
        return next((key for key, pattern in self._patterns if pattern.search(sentence)), None)

    def label(self, texts: Iterable[str]) -> Iterator[tuple[str, str]]:
        """(key, sentence). A sentence that no rule matches goes with the one before."""
        key = key_of(self.opening) or self.keys[-1]
        for sentence in texts:
            key = self.match(sentence) or key
            yield key, sentence

    def parts(self, summary: str) -> list[tuple[str, str]]:
        """(key point, sub-summary): neighbours with the same key are one."""
        runs = groupby(self.label(sentences(summary)), lambda labelled: labelled[0])
        return [(key, " ".join(sentence for _, sentence in run)) for key, run in runs]


def load_rules(path: Path) -> Rules:
    try:
        with opened(path) as file, naming(str(path)):
            return Rules.model_validate(tomllib.loads(Source(path.stem, file=file).text))
    except InputError as error:
        raise TemplateError(str(error)) from error
    except ValueError as error:
        cause = first_fault(error) if isinstance(error, ValidationError) else error
        raise TemplateError(f"The rule file {path} is broken: {cause}. See docs/leader-writer.md.") from error


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    place = " ".join(f"no. {part + 1}" if isinstance(part, int) else part for part in fault["loc"])
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": ")
