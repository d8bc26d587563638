"""The OpenAPI description of bodies, which FastAPI cannot derive for a route that takes JSON or a form."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, TypeAdapter

from gistline.dialogue import Dialogue
from gistline.server.fields import Fields, Read
from gistline.server.replies import LINES
from gistline.summary import FORMAT, Summary, Verdict

_REF = "#/components/schemas/{model}"
_ADDED_BY_TO_DICT = {
    "Summary": {"format": {"const": FORMAT}, "text": {"type": "string"}},
    "Verdict": {"supported": {"type": "boolean"}},
}
_FAILURES = {
    400: "The body is not valid JSON or form data",
    401: "The token is missing or wrong",
    403: "A foreign Host or Origin header",
    413: "Too large",
    415: "Another media type, or a file that needs an extra that is not installed",
    422: "A field or the conversation is at fault",
    429: "Busy; see Retry-After",
    503: "The model or its server is not available",
}


class Failure(BaseModel):
    detail: str


class Conversations(BaseModel):
    conversations: list[Dialogue]


class Renamed(BaseModel):
    summary: Summary
    dialogue: Dialogue


def operation(fields: type[Fields], result: type | Iterable[str]) -> dict[str, Any]:
    """The result is a type that comes as JSON, or a list of media types."""
    takes = {"application/json": _of(fields)}
    gives = {"application/json": _of(result)} if isinstance(result, type) else {media: {} for media in result}
    if issubclass(fields, Read):
        form = fields.model_json_schema()
        del form["$defs"], form["properties"]["dialogue"], form["properties"]["id"]
        form["properties"]["file"] = {"type": "string", "format": "binary"}
        takes["multipart/form-data"] = {"schema": form | {"required": ["file", *form.get("required", ())]}}
        gives[LINES] = {}
    failures = {
        str(status): {"description": cause, "content": {"application/json": _of(Failure)}}
        for status, cause in _FAILURES.items()
    }
    return {
        "requestBody": {"required": True, "content": takes},
        "responses": {"200": {"content": gives}, **failures},
        "security": [{}, {"token": []}],
    }


def components(fields: Iterable[type[Fields]]) -> dict[str, Any]:
    schemas: dict[str, Any] = {}
    for kind in (*fields, Summary, Verdict, Failure, Conversations, Renamed):
        schema = TypeAdapter(kind).json_schema(ref_template=_REF)
        if issubclass(kind, Read):  # only a form can bring a file in its place
            schema.setdefault("required", []).append("dialogue")
        schemas |= schema.pop("$defs", {}) | {kind.__name__: schema}
    for name, properties in _ADDED_BY_TO_DICT.items():
        schemas[name]["properties"] |= properties
        schemas[name]["required"] += properties
    return {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}


def _of(kind: type) -> dict[str, Any]:
    return {"schema": {"$ref": _REF.format(model=kind.__name__)}}
