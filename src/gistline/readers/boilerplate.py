"""What a transcript holds besides speech: titles, lists of attendees, notices and generated summaries."""

import re
from collections.abc import Collection, Iterator, Sequence

from gistline.readers.labels import is_field, split_label
from gistline.readers.messages import Message

_TRANSCRIPT = r"(?i:tran?s[ck]ri|transcrição|文字起こし|转录|轉錄|스크립트|расшифровк|транскри)"
_ABOUT_TRANSCRIPT = re.compile(_TRANSCRIPT)
_TRANSCRIPT_HEADING = re.compile(rf"(?:\W{{0,3}}|.{{1,200}} [-–] )(?![a-z]){_TRANSCRIPT}\w{{0,8}}:?")
_SUMMARY_HEADING = re.compile(r"\W{0,3}(?:summary|notes|overview|action items):?", re.IGNORECASE)
_LIST_HEADING = re.compile(r"(?:summary keywords|keywords|speakers|attendees|participants):?", re.IGNORECASE)
_NOTICE = re.compile(
    r"Transcribed by https://otter\.ai|This editable transcript was computer generated.*"
    r"|(?:[A-Z]\S* ){1,6}(?:started|stopped) transcription|(?:Meeting|Transcription) ended after [\d:]+\W*"
    r"|={4,}|Exported [\d,]+ message\(s\)"
)
_SENTENCE_END = re.compile(r"[^\d\s][.?!…。？！]\W?$")
_LONGEST_TITLE = 14  # words


def without_notices(lines: Sequence[str]) -> list[str]:
    return ["" if _NOTICE.fullmatch(line) else line for line in lines]


def after_transcript_heading(lines: Sequence[str], produced: bool) -> Sequence[str]:
    """Skip what stands above a `Transcript` heading, in a meeting tool's file or below a summary."""
    start = 0
    for index, line in enumerate(lines):
        if start and index > start + 5:  # a title often ends in the word, with the heading a few lines on
            break
        if produced and _TRANSCRIPT_HEADING.fullmatch(line):
            start = index + 1
        produced = produced or bool(len(line) < 20 and _SUMMARY_HEADING.fullmatch(line))
    return lines[start:] if any(lines[start:]) else lines


def without_details(lines: Sequence[str]) -> Sequence[str]:
    """Skip a first paragraph such as `Date: 4 March`, `Host: Ana`, none of whose labels comes back."""
    start = next((index for index, line in enumerate(lines) if line), 0)
    end = next((index for index in range(start, min(start + 12, len(lines))) if not lines[index]), 0)
    labels = [split[0] for line in lines[:end] if (split := split_label(line))]
    if not (labels and is_field(labels[0])):
        return lines
    later = {split[0] for line in lines[end:] if (split := split_label(line))}
    return lines[end:] if later and later.isdisjoint(labels) else lines


def is_closing_notice(line: str, speakers: Collection[str]) -> bool:
    """`Greta Holm stopped transcription`, in any language."""
    short = len(line.split()) <= _LONGEST_TITLE
    return short and bool(_ABOUT_TRANSCRIPT.search(line)) and any(name in line for name in speakers)


def preamble(lines: Sequence[str]) -> Iterator[Message]:
    """Of the lines above the first speaker, those that read as speech. They name nobody."""
    listing = False
    for line in filter(None, map(str.strip, lines)):
        field = (split := split_label(line)) and is_field(split[0])
        spoken = _SENTENCE_END.search(line) or line[0].islower() or len(line.split()) > _LONGEST_TITLE
        detail = len(line) < 80 and (line[0].isdigit() or _ABOUT_TRANSCRIPT.search(line))
        if spoken and not (listing or field or detail):
            yield Message(None, line)
        listing = bool(_LIST_HEADING.fullmatch(line))
