"""The README's examples run as they are written, and the manual's links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (?:\.venv/bin/)?(gistline .*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)  # and the output below it


def blocks(language):
    return [text for name, text in BLOCK.findall(PAGES[0].read_text("utf-8")) if name == language]


def printed(*command):
    variables = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONUTF8": "1",
    }
    result = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_commands_print_what_is_shown():
    examples = [example for block in blocks("console") for example in COMMAND.findall(block)]
    assert any(shown for _, shown in examples)
    for command, shown in examples:
        output = printed("sh", "-c", command)
        assert set(re.findall(r"(?m)^\w.*", shown)) <= set(output.splitlines()), output
        # Processors round int8 arithmetic differently, so some sentences may be worded otherwise.
        sentences = re.findall(r"(?m)^ +- (.*) \[", shown)
        assert not sentences or 2 * sum(sentence in output for sentence in sentences) > len(sentences), output


def test_the_python_example_prints_a_summary():
    assert printed(sys.executable, "-c", "\n".join(blocks("python"))).strip()


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    return {
        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose(page))
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
