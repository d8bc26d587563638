"""Summaries as JSON, and back again, perhaps after someone has edited them."""

import json
from io import BytesIO
from typing import IO, Any

from gistline.errors import InputError
from gistline.readers.source import Source, naming
from gistline.summary import FORMAT, Summary


def json_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) + "\n"


def load_summaries(file: IO[bytes], name: str) -> list[Summary]:
    """One summary or several, one to a line or indented."""
    with naming(name):
        saved = Source(name, file=BytesIO(file.read())).json
        return list(map(_summary, saved if isinstance(saved, list) and saved else [saved]))


def _summary(fields: object) -> Summary:
    from pydantic import TypeAdapter, ValidationError

    if not isinstance(fields, dict) or "format" not in fields:
        raise InputError("it is not a saved summary. Make one with --format json.")
    if fields["format"] != FORMAT:
        raise InputError(f"it is in summary format {fields['format']!r}. Upgrade gistline to open it.")
    try:
        summary = TypeAdapter(Summary).validate_python(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}. Correct it.") from None
    for point in summary.points:
        if point.topic is not None and summary.topics and not 0 <= point.topic < len(summary.topics):
            raise InputError(f"a point is in topic {point.topic}, which it does not list. Correct it.")
    return summary
