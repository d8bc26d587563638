"""Removing HTML and Markdown, line for line, because the lines are what tells turns apart."""

import re
from collections import Counter

_LINE_BREAK = re.compile(r"<(?:br|/p|/div|/li|/h\d|/tr|/blockquote)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ENTITY = re.compile(r"&#?\w{1,32};")

_BOLD_OPENING = re.compile(r"(?:[-*>] +)?(?:[\[(]?[\d:.]+[\])]? +)?(?:\*\*|__)[^*_]")
_HEADING = re.compile(r"#{1,6} +(.*)")
_STRUCTURAL = re.compile(r"\d:\d\d|:$|[Tt]ranscript|Summary|Notes|Attendees|Participants")
_LEAD_IN = re.compile(r"^(?:> ?)+|^[-*] +(?=\*\*|__|[\[(]?\d+:\d\d|[^\s:]+(?: [A-Z][^\s:]*)?: )")
_RULE = re.compile(r"[-*_=]{3,}")
_EMPHASIS = re.compile(r"\*\*([^*]+)\*\*|(?<!\w)__([^_]+)__(?!\w)|(?<![\w*])\*([^*\s][^*]*)\*(?!\w)|`([^`]+)`")
_LINK = re.compile(r"\[([^\[\]]*)\]\((?:https?:|mailto:|[#?])[^()\s]*\)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])| ?\{#[^{}]*\}$|\\$")


def unescape(text: str) -> str:
    """Decode whole entities only: `html.unescape` would also take `&copy=1` out of an address."""
    if "&" not in text:
        return text
    import html

    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def without_html(text: str) -> str:
    return unescape(_TAG.sub("", _LINE_BREAK.sub("\n", text)))


def without_markdown(lines: list[str], certain: bool) -> list[str]:
    """Unless it is `certain` to be Markdown, text is left alone if few of its lines open in bold."""
    headings = Counter(match[1] for line in lines if line[:1] == "#" and (match := _HEADING.match(line)))
    bold = sum(1 for line in lines if ("**" in line or "__" in line) and _BOLD_OPENING.match(line))
    if not certain and (bold + headings.total()) * 4 < sum(map(bool, lines)):
        return lines

    def plain(line: str) -> str:
        if heading := _HEADING.match(line):
            line = heading[1]
            if not _STRUCTURAL.search(line):
                line = f"{line}:" if headings[line] > 1 else ""  # a heading that comes back is a speaker
        line = _LINK.sub(r"\1", _LEAD_IN.sub("", "" if _RULE.fullmatch(line) else line))
        line = _EMPHASIS.sub(lambda match: match[match.lastindex or 0], line)
        return _ESCAPE.sub(r"\1", line).rstrip()

    return list(map(plain, lines))
