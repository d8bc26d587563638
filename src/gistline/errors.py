"""Failures that a user can act on. Anything else that is raised is a bug."""

from collections.abc import Iterable
from importlib.util import find_spec

_NAMES_SHOWN = 10


class GistlineError(Exception):
    """The message is one line that names the cause and what to do."""


class InputError(GistlineError):
    """A conversation, summary or data file cannot be read."""


class UsageError(GistlineError):
    """An option has a value that cannot work."""


class TemplateError(UsageError):
    """A template file is broken."""


class ModelError(GistlineError):
    """A model cannot be downloaded, converted or loaded."""


class MissingExtraError(GistlineError):
    """An optional dependency is not installed."""


def some_of(names: Iterable[str]) -> str:
    """The first few names and how many more there are, so that a message stays one line."""
    listed = list(names)
    more = f" and {len(listed) - _NAMES_SHOWN} more" if len(listed) > _NAMES_SHOWN else ""
    return ", ".join(listed[:_NAMES_SHOWN]) + more


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise MissingExtraError(
            f"This needs the '{extra}' extra. In the gistline checkout, run: pip install \".[{extra}]\""
        )
