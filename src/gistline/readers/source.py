"""One input, and the views of it that readers ask for. Each view is made once, within the limits."""

import io
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, Literal

from gistline.errors import InputError
from gistline.readers import limits
from gistline.readers.markup import without_markdown
from gistline.readers.messages import unix_lines, visible

if TYPE_CHECKING:
    from zipfile import ZipFile

Kind = Literal["audio", "zip", "parquet", "json", "text"]

_SIGNATURES: dict[Kind, re.Pattern[bytes]] = {
    "zip": re.compile(rb"PK(?:\x03\x04|\x05\x06)"),
    "parquet": re.compile(rb"PAR1[\x00-\x1f]"),
    "audio": re.compile(
        rb"(?:RIFF|RF64)....(?:WAVE|AVI )|ID3[\x02-\x04]|\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb]|\x00...ftyp"
        rb"|OggS\x00|fLaC|\x1a\x45\xdf\xa3|#!AMR|FORM....AIF|\x30\x26\xb2\x75|caff\x00",
        re.DOTALL,
    ),
}
_UNREAD = {
    "a PDF file. Save it as text or DOCX": re.compile(rb"%PDF-"),
    "an RTF file. Save it as text or DOCX": re.compile(rb"\{\\rtf"),
    "an old or encrypted Office file. Save it as DOCX or XLSX, with no password": re.compile(rb"\xd0\xcf\x11\xe0"),
    "HTML or XML. Export it as JSON or text": re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml)"),
}
_JSON_START = re.compile(
    r"""\s*+(?://.*+\s*+)*+(?:\[\s*+)*+(?:\{\s*+["'}]"""
    r"""|(?<=[\[\s])"(?:[^"\\]|\\.)*+"\s*[,\]]|\]\s*$|(?<=\[\[\[))"""
)
_FENCED = re.compile(r"\s*+```\w* *\n(.*)\n```\s*+", re.DOTALL)
_SPACE = re.compile(r"\s*")
_CHUNK = 1 << 22

log = logging.getLogger("gistline")


@dataclass(frozen=True)
class Options:
    date_order: str | None = None  # "dmy", "mdy" or "ymd", for dates that do not show it
    whisper_model: str | None = None  # a name on the Hugging Face hub, or a folder
    language: str | None = None  # of a recording; detected if None
    rttm: str | None = None  # a file that says who speaks when
    progress: Callable[[float], None] | None = None  # called with the share of a recording that is done
    max_bytes: int = limits.BYTES  # of text, and of all that is unpacked


@dataclass
class Source:
    id: str
    options: Options = field(default_factory=Options)
    file: IO[bytes] = field(default_factory=io.BytesIO)
    name: str = ""  # of the file, for messages; its suffix is only ever a hint
    inline: bool = False  # a string or a cell, which holds one conversation
    allowance: limits.Allowance | None = None

    def with_text(self, text: str) -> "Source":
        self.text = unix_lines(text.removeprefix("\ufeff"))
        return self

    def part(self, content: object, id: str) -> "Source":
        """One conversation inside this source: a transcript, or parsed JSON."""
        part = Source(id, self.options, inline=True)
        if isinstance(content, str):
            return part.with_text(content)
        part.kind, part.json = "json", content
        return part

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def size(self) -> int:
        return self.file.seek(0, io.SEEK_END)

    def rewound(self) -> IO[bytes]:
        self.file.seek(0)
        return self.file

    @cached_property
    def head(self) -> bytes:
        return self.rewound().read(64)

    @cached_property
    def signature(self) -> Kind | None:
        return next((kind for kind, signature in _SIGNATURES.items() if signature.match(self.head)), None)

    @cached_property
    def kind(self) -> Kind:
        if self.signature:
            return self.signature
        for what, signature in _UNREAD.items():
            if signature.match(self.head):
                raise InputError(f"it is {what}.")
        return "json" if _JSON_START.match(self.text) else "text"

    @cached_property
    def text(self) -> str:
        self._check_size()
        data = self.rewound().read()
        try:
            text = unix_lines(data.decode(encoding_of(data) or "binary").removeprefix("\ufeff"))
        except (LookupError, UnicodeError):
            raise InputError(
                "it is binary, or text in an unknown encoding. "
                "Give a transcript, a chat export or a recording, or save the text as UTF-8."
            ) from None
        if not text or text.isspace():
            raise InputError("it is empty. Check that the export or download finished.")
        return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text

    def _check_size(self) -> None:
        """Count in chunks, so that a refusal needs no memory."""
        limits.refuse_above(self.options.max_bytes, self.size, "bytes")
        if self.size <= limits.LINES:
            return
        is_json = _JSON_START.match(self.rewound().read(4096).decode("ascii", "ignore").replace("\0", ""))
        count = 0
        for chunk in iter(partial(self.rewound().read, _CHUNK), b""):
            if is_json:
                count += chunk.count(b"{")
                limits.refuse_above(limits.JSON_OBJECTS, count, "JSON objects")
            else:
                count += chunk.count(b"\n") or chunk.count(b"\r")
                limits.refuse_above(limits.LINES, count, "lines")

    @cached_property
    def lines(self) -> list[str]:
        """As they show on a screen: without invisible characters, trailing spaces or Markdown."""
        limits.refuse_above(limits.LINES, self.text.count("\n"), "lines")
        lines = [line.rstrip() for line in visible(self.text).split("\n")]
        return without_markdown(lines, certain=self.suffix in (".md", ".markdown"))

    @cached_property
    def opening(self) -> list[str]:
        """The first lines that are not blank, which are enough to tell most formats apart."""
        return [line.rstrip() for line in visible(self.text[:20_000]).split("\n") if line.strip()][:60]

    @cached_property
    def json(self) -> object:
        """The document, or the list of them if there are several, as in JSON Lines."""
        decoder = json.JSONDecoder(strict=False)
        documents = []
        position = 0
        try:
            while (space := _SPACE.match(self.text, position)) and space.end() < len(self.text):
                document, position = decoder.raw_decode(self.text, space.end())
                documents.append(document)
        except ValueError as error:
            raise InputError(f"it is not valid JSON ({error}). Correct it, or export it again.") from None
        return documents[0] if len(documents) == 1 else documents

    @cached_property
    def archive(self) -> "ZipFile":
        from zipfile import ZipFile

        self.allowance = self.allowance or limits.Allowance(self.size, self.options.max_bytes)
        with unpacking("zip"):
            return ZipFile(self.rewound())

    def reserve(self, names: Iterable[str]) -> None:
        """Refuse by the declared sizes, before anything is unpacked. zipfile reads no more than those."""
        from zipfile import ZIP_DEFLATED, ZIP_STORED  # it unpacks the other methods without a limit

        members = list(map(self.archive.getinfo, names))
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise InputError("it is packed with an unusual method. Zip it again with the default one.")
        if self.allowance:
            self.allowance.spend(sum(member.file_size for member in members))

    def member(self, name: str, id: str) -> "Source":
        """A file in the archive, unpacked in memory. Reserve it first."""
        content = io.BytesIO()
        with unpacking("zip"), self.archive.open(name) as packed:
            # A bare read() would inflate all of a member that lies about its size.
            for chunk in iter(partial(packed.read, _CHUNK), b""):
                content.write(chunk)
        return Source(id, self.options, content, name, allowance=self.allowance)


def encoding_of(data: bytes) -> str | None:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(data, max_bytes=len(data) + 1, encoding_era=era, prefer_superset=True)["encoding"]


_DAMAGE = (EOFError, OSError, OverflowError, RuntimeError, ValueError)


@contextmanager
def unpacking(what: str, *errors: type[Exception]) -> Iterator[None]:
    """Turn the ways in which a library rejects a damaged file into one message."""
    import zipfile
    import zlib

    damage: tuple[type[Exception], ...] = (*_DAMAGE, zipfile.BadZipFile, zlib.error, *errors)
    try:
        yield
    except (InputError, MemoryError):
        raise
    except damage as error:
        raise InputError(
            f"it is a damaged or encrypted {what} file ({type(error).__name__}). Export it again, with no password."
        ) from error


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Say where a failure was, in front of its message. With no place, the caller says it."""
    prefix = f"{place}: " if place else ""
    try:
        yield
    except InputError as error:
        raise InputError(" ".join(f"{prefix}{error}".splitlines())) from error.__cause__
    except RecursionError:
        raise InputError(f"{prefix}it is nested hundreds of levels deep. Export it again.") from None
    except MemoryError:
        raise InputError(f"{prefix}it does not fit in memory. Export a shorter period.") from None


def opened(path: Path) -> IO[bytes]:
    with naming(str(path)[:300]):
        try:
            if path.is_dir():
                raise InputError("it is a folder. Name the files in it, or give the export as a zip.")
            return path.open("rb")
        except (OSError, ValueError) as error:
            raise InputError(f"{getattr(error, 'strerror', error)}. Check the path and its permissions.") from None
