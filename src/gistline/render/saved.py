"""Summaries as JSON, and back again, perhaps after someone has edited them."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from io import BytesIO
from typing import IO, Any

from gistline.errors import InputError
from gistline.readers.source import Source, naming
from gistline.render.layout import Report
from gistline.summary import FORMAT, Summary


def write(reports: Iterable[Report], evidence: bool) -> Iterator[str]:
    return (json_line(report.summary.to_dict()) for report in reports)


def json_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) + "\n"


def load_summaries(file: IO[bytes], name: str) -> list[Summary]:
    """One summary or several, one to a line or indented."""
    with naming(name):
        saved = Source(name, file=BytesIO(file.read())).json
        return list(map(parse_summary, saved if isinstance(saved, list) and saved else [saved]))


def parse_summary(fields: object) -> Summary:
    from pydantic import ValidationError

    if not isinstance(fields, dict) or "format" not in fields:
        raise InputError("it is not a saved summary. Make one with --format json.")
    if fields["format"] != FORMAT:
        raise InputError(f"it is in summary format {fields['format']!r}. Upgrade gistline to open it.")
    try:
        summary: Summary = _validator().validate_python([fields])[0]
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc'][1:]))}: {first['msg']}. Correct it.") from None
    for point in summary.points:
        if point.topic is not None and summary.topics and not 0 <= point.topic < len(summary.topics):
            raise InputError(f"a point is in topic {point.topic}, which it does not list. Correct it.")
    return summary


@cache
def _validator() -> Any:
    from pydantic import ConfigDict, TypeAdapter

    # Of a list, because pydantic takes no settings for a bare dataclass.
    return TypeAdapter(list[Summary], config=ConfigDict(allow_inf_nan=False))
