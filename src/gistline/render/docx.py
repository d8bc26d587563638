"""A Word document, in Word's own styles so that it can be edited and restyled as minutes."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from io import BytesIO

from docx import Document as new_document
from docx.document import Document
from docx.shared import Inches
from docx.text.paragraph import Paragraph

from gistline.render.layout import Report, caption, citation, one_line, sections, source, spoken
from gistline.summary import ACTION, Point

_TASK_COLUMNS = {"Action": 3.6, "Owner": 1.3, "Due": 1.1}  # inches


def write(reports: Iterable[Report], evidence: bool) -> Iterator[bytes]:
    document = new_document()
    document.styles["Normal"].font.name = "Calibri"
    properties = document.core_properties
    properties.author = properties.comments = ""  # the library signs them
    properties.created = properties.modified = datetime.now(UTC)
    count = 0
    for count, report in enumerate(reports, 1):
        title = document.add_paragraph(one_line(report.summary.id), "Title")
        title.paragraph_format.page_break_before = count > 1
        _add_report(document, report, evidence)
    if count:
        document.save(file := BytesIO())
        yield file.getvalue()


def _add_report(document: Document, report: Report, evidence: bool) -> None:
    summary = report.summary
    document.add_paragraph(one_line(caption(summary)), "Subtitle")
    for note in filter(None, (report.question, *summary.notes)):
        document.add_paragraph(one_line(note), "Quote")
    for heading, groups in sections(summary):
        document.add_heading(one_line(heading), 1)
        for title, points in groups:
            if title:
                document.add_heading(one_line(title), 2)
            if all(point.key == ACTION for point in points):
                _add_tasks(document, points, evidence)
                continue
            for point in points:
                _add_sentence(document.add_paragraph(style="List Bullet"), point, citation(point), evidence)


def _add_tasks(document: Document, points: list[Point], evidence: bool) -> None:
    table = document.add_table(1, len(_TASK_COLUMNS), "Table Grid")
    table.autofit = False
    for column, (name, width) in zip(table.columns, _TASK_COLUMNS.items(), strict=True):
        column.width = column.cells[0].width = Inches(width)
        column.cells[0].paragraphs[0].add_run(name, "Strong")
    for point in points:
        action, owner, due = table.add_row().cells
        _add_sentence(action.paragraphs[0], point, source(point), evidence)
        owner.text, due.text = one_line(point.owner or ""), one_line(point.due or "")


def _add_sentence(paragraph: Paragraph, point: Point, cited: str, evidence: bool) -> None:
    paragraph.add_run(one_line(point.text)).italic = point.quoted
    words = "".join(f"\n{one_line(spoken(said))}" for said in point.evidence if evidence)
    paragraph.add_run(f" ({one_line(cited)}){words}", "Subtle Emphasis")
