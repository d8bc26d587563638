"""The report: one HTML file, which needs nothing else and may fetch nothing."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from gistline.render import layout
from gistline.render.layout import Report
from gistline.render.lines import by_topic, lines
from gistline.render.timeline import Timeline

_PACKAGE = Path(__file__).parent.parent
_REPORT = "render/web/report"

_TEMPLATES = Environment(
    loader=FileSystemLoader(_PACKAGE),
    autoescape=True,
    finalize=lambda value: layout.printable(value) if type(value) is str else value,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(layout=layout, lines=lines, Timeline=Timeline, by_topic=by_topic)


def write(reports: Iterable[Report], evidence: bool) -> Iterator[str]:
    if listed := list(reports):
        yield document(_REPORT, reports=listed)


def document(name: str, **values: Any) -> str:
    """The template `name`.html, with the report's style and script and its own inside it."""
    parts = dict.fromkeys((_REPORT, name))
    styles = [Markup((_PACKAGE / f"{part}.css").read_text("utf-8")) for part in parts]
    scripts = [Markup((_PACKAGE / f"{part}.js").read_text("utf-8")) for part in parts]
    # Were some text to escape its escaping, the browser would still not run it.
    policy = f"default-src 'none'; img-src data:; style-src {_hashes(styles)}; script-src {_hashes(scripts)}"
    return _TEMPLATES.get_template(f"{name}.html").render(styles=styles, scripts=scripts, policy=policy, **values)


def _hashes(sources: Sequence[str]) -> str:
    return " ".join(f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'" for source in sources)
