"""From a request's body, JSON or a form, to its fields."""

import json
from typing import TypeVar

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from gistline.errors import InputError
from gistline.render import encoded
from gistline.server.fields import Fields

Wanted = TypeVar("Wanted", bound=Fields)


class _InMemoryParser(MultiPartParser):
    spool_max_size = 0  # no size, so an upload never goes to a temporary file


def is_upload(request: Request) -> bool:
    return _media_type(request) == "multipart/form-data"


async def fields_of(request: Request, wanted: type[Wanted]) -> Wanted:
    given = await _form(request) if is_upload(request) else await _json(request)
    try:
        return wanted.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the body"
        if first["type"] == "extra_forbidden":
            raise InputError(f"There is no field {place!r}. Choose from: {', '.join(wanted.model_fields)}.") from None
        raise InputError(f"{place}: {first['msg']}. See /openapi.json.") from None


def _media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def _form(request: Request) -> dict[str, object]:
    try:
        form = await _InMemoryParser(request.headers, request.stream(), max_files=1, max_fields=20).parse()
    except MultiPartException as error:
        raise HTTPException(400, f"The form cannot be read. {error.message}") from None
    return {name: value for name, value in form.items() if value != ""}  # a form's way to leave a field out


async def _json(request: Request) -> object:
    if _media_type(request) != "application/json":
        raise HTTPException(415, "Set Content-Type to application/json, or upload a file as multipart/form-data.")
    try:
        # Twice, to be rid of half emoji, which JSON can spell and UTF-8 cannot.
        return json.loads(encoded(json.dumps(json.loads(await request.body()), ensure_ascii=False)))
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The body is not valid JSON ({error}).") from None
