"""Markdown, in which nothing that was said becomes markup."""

import re
from collections.abc import Iterable, Iterator

from gistline.render.layout import Report, caption, citation, one_line, paragraphs, sections, spoken
from gistline.summary import Summary

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#]|^[-+=]|(?<=\d)[.)](?= )|(?<=\w):(?=//)|(?<=www)\.")


def write(reports: Iterable[Report], evidence: bool) -> Iterator[str]:
    return paragraphs(_render(report.summary, evidence) for report in reports)


def _render(summary: Summary, evidence: bool) -> str:
    lines = [f"# {_escaped(summary.id)}", "", f"*{_escaped(caption(summary))}*"]
    for note in summary.notes:
        lines += ["", f"> {_escaped(note)}"]
    for heading, groups in sections(summary):
        lines += ["", f"## {_escaped(heading)}"]
        for title, points in groups:
            lines += ["", f"### {_escaped(title)}", ""] if title else [""]
            for point in points:
                lines.append(f"- {_escaped(point.text)} *({_escaped(citation(point))})*")
                lines += [f"  - {_escaped(spoken(said))}" for said in point.evidence if evidence]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
