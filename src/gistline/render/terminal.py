"""Text for a person at a terminal: wrapped, with hanging indents and colour."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from gistline.render.layout import Report, caption, one_line, sections, source, spoken, task
from gistline.summary import Point, Summary

_WIDEST = 100  # columns; longer lines are hard to read


def show(reports: Iterable[Report], evidence: bool) -> None:
    console = Console()
    for number, report in enumerate(reports):
        if number:
            console.line()
        for block in _blocks(report.summary, evidence):
            console.print(block, width=_WIDEST)


def _blocks(summary: Summary, evidence: bool) -> Iterator[Text | Table | Padding]:
    yield Text("  ").join([_text(summary.id, "bold"), _text(caption(summary), "dim")])
    yield from (_text(note, "yellow") for note in summary.notes)
    for heading, groups in sections(summary):
        yield Text()
        yield _text(heading, "bold cyan")
        for title, points in groups:
            indent = "    " if title else "  "
            if title:
                yield Padding.indent(_text(title, "bold"), 2)
            for point in points:
                yield _item(f"{indent}•", "cyan", _sentence(point))
                for said in point.evidence if evidence else ():
                    yield _item(f"{indent}  ›", "dim", _text(spoken(said), "dim"))


def _sentence(point: Point) -> Text:
    sentence = _text(point.text, "italic" if point.quoted else "")
    owed = [_text(f"({task(point)})", "green")] if task(point) else []
    return Text(" ").join([sentence, *owed, _text(f"[{source(point)}]", "dim")])


def _item(mark: str, style: str, text: Text) -> Table:
    item = Table.grid(padding=(0, 1))
    item.add_column(style=style, no_wrap=True)
    item.add_column(overflow="fold")
    item.add_row(mark, text)
    return item


def _text(text: str, style: str) -> Text:
    """Rich would read markup and emoji codes in a plain string."""
    return Text(one_line(text), style)
