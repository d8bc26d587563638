"""Plain text, for a pipe or a file."""

from collections.abc import Iterable, Iterator

from gistline.render.layout import Report, caption, citation, one_line, paragraphs, sections, spoken
from gistline.summary import Summary, Verdict


def write(reports: Iterable[Report], evidence: bool) -> Iterator[str]:
    return paragraphs(_render(report.summary, evidence) for report in reports)


def _render(summary: Summary, evidence: bool) -> str:
    lines = [one_line(f"{summary.id} ({caption(summary)})"), *map(one_line, summary.notes)]
    for heading, groups in sections(summary):
        lines += ["", one_line(heading)]
        for title, points in groups:
            indent = "    " if title else "  "
            lines += [f"  {one_line(title)}"] if title else []
            for point in points:
                lines.append(indent + one_line(f"- {point.text} [{citation(point)}]"))
                lines += [f"{indent}    {one_line(spoken(said))}" for said in point.evidence if evidence]
    return "\n".join(lines) + "\n"


def render_verdict(verdict: Verdict) -> str:
    lines = []
    for sentence in verdict.sentences:
        mark = "supported" if sentence.supported else "NOT SUPPORTED"
        lines.append(f"{mark} ({sentence.score:.2f}): {one_line(sentence.text)}")
        if sentence.missing:
            lines.append(f"    not in the evidence: {one_line(', '.join(sentence.missing))}")
        lines += [f"    {one_line(spoken(said))}" for said in sentence.evidence]
    return "\n".join(lines) + "\n"
