"""What a request may hold. Nothing in it names a path, a URL or an engine."""

from typing import Annotated, Any

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    InstanceOf,
    PlainValidator,
    StringConstraints,
    Tag,
)
from pydantic.json_schema import SkipJsonSchema
from starlette.datastructures import UploadFile

from gistline.dialogue import Dialogue
from gistline.readers.dates import ORDERS
from gistline.render import FORMATS
from gistline.render.saved import parse_summary
from gistline.summarizer import MAX_QUESTION
from gistline.summary import Length, Summary
from gistline.templates import BUILT_IN

_MAX_SUMMARY = 20_000  # characters


def _one_of(*choices: str) -> Any:
    return Field(pattern=f"^({'|'.join(choices)})$", json_schema_extra={"enum": list(choices)})


_ANY_CASE = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_SHAPES: dict[type, str] = {str: "text", list: "turns", dict: "object"}
_BY_TYPE = Discriminator(
    lambda value: _SHAPES.get(type(value)),
    custom_error_type="dialogue",
    custom_error_message="Input should be text, a list of turns, or a conversation from /v1/read",
)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Saved = Annotated[Summary, PlainValidator(parse_summary, json_schema_input_type=Summary)]
AnyDialogue = Annotated[
    Annotated[str, Tag("text")] | Annotated[list[Any], Tag("turns")] | Annotated[Dialogue, Tag("object")], _BY_TYPE
]


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Read(Fields):
    dialogue: AnyDialogue | None = Field(None, examples=["Ana: Can you ship on Friday?\nRaj: Yes, I'll ship it."])
    file: SkipJsonSchema[InstanceOf[UploadFile] | None] = None
    id: Name | None = Field(None, description="Names a dialogue that is given as text or as turns")
    conversation: str | None = Field(None, description="The id of one of the file's conversations")
    date_order: Annotated[str, _one_of(*ORDERS), _ANY_CASE] | None = None


class Summarize(Read):
    kind: Annotated[str, _one_of("auto", *BUILT_IN), _ANY_CASE] | None = None
    length: Annotated[Length, _ANY_CASE] | None = None


class Ask(Read):
    question: str = Field(min_length=1, max_length=MAX_QUESTION)


class Check(Read):
    summary: str = Field(min_length=1, max_length=_MAX_SUMMARY)


class Render(Fields):
    summary: Saved
    dialogue: Dialogue | None = Field(None, description="From /v1/read, for the HTML report's transcript")
    format: Annotated[str, _one_of(*FORMATS), _ANY_CASE]
    evidence: bool = False


class Rename(Fields):
    summary: Saved
    dialogue: Dialogue
    speakers: dict[str, Name] = Field(description="New names, by label")
