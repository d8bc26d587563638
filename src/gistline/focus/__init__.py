"""Visual focus of attention (Li, Zhang, Ji and Radke, 2019): from labels or face tracks to where people looked."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gistline.focus.align import with_focus
    from gistline.focus.files import read_focus

__all__ = ["read_focus", "with_focus"]

# Loaded on first use: every summary imports `weight`, and few need the rest.
_LAZY = {"read_focus": "files", "with_focus": "align"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{__name__}.{_LAZY[name]}:{name}")
