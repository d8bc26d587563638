"""Visual focus of attention (Li, Zhang, Ji and Radke, 2019): from labels or face tracks to where people looked."""

from gistline.focus.align import with_focus
from gistline.focus.files import read_focus

__all__ = ["read_focus", "with_focus"]
