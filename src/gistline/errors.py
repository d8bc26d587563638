"""Failures that a user can act on. Anything else that is raised is a bug."""

from importlib.util import find_spec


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


def require_extra(extra: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise MissingExtraError(
            f"This needs the '{extra}' extra. In the gistline checkout, run: pip install \".[{extra}]\""
        )
