"""WhatsApp's exported chats, from Android and iOS, and messages copied from the app."""

import re
from collections.abc import Iterator, Sequence

from gistline.dialogue import Dialogue
from gistline.errors import InputError
from gistline.readers.boilerplate import preamble
from gistline.readers.entries import entries
from gistline.readers.messages import Message, build_dialogue, visible
from gistline.readers.source import Source
from gistline.readers.times import DATE_AND_CLOCK, pattern, read_times

_MARK = "\u200e"  # iOS puts it before whatever the app wrote itself
_BLOCK = 1 << 16
_OPENING = f"(?P<marked>{_MARK}?)"
_ANDROID = rf"{_OPENING}(?P<stamp>{DATE_AND_CLOCK}) [-–] "
_LAYOUTS = (
    _ANDROID,
    rf"{_OPENING}\[(?P<stamp>{DATE_AND_CLOCK})\] ",
    rf"{_OPENING}(?P<stamp>{DATE_AND_CLOCK}): ",
)
_HAS_TIME = re.compile(r"\d(?:[:.]| h )\d\d")
_SENDER = re.compile(r"(.{1,80}?)(?: ?:(?: |$)|：)")
_QUOTES = re.compile('["“”„«»「」]')

# Android marks nothing, so its placeholders are known by their shape or, failing that, by their words.
_ATTACHMENT = re.compile(
    rf"{_MARK}?(?:<(?:[^\W\d]+(?:[ '’-][^\W\d]+){{1,5}}|[^\x00-\x7f][^<>]{{2,30}}"
    r"|[^<>:]{1,30}: [^<>]+\.\w{2,5})>"
    r"|[A-Z]{3}-\d{8}-WA\d+\.\w* \([^()]+\)"
    r"|.{1,200}\.\w{2,5} \((?:\w+ )?(?:attached|angehängt|adjunto|joint|anexado|allegato|bijgevoegd)\))"
)
_PLACEHOLDER = re.compile(
    r"(?:This message was deleted|You deleted this message|Waiting for this message|null"
    r"|Missed (?:group )?(?:voice|video) call|(?:image|video|audio|sticker|GIF|document|Contact card) omitted"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Verpasster (?:Sprach|Video)anruf"
    r"|Se eliminó este mensaje|Este mensaje fue eliminado|Eliminaste este mensaje|(?:Videol|L)lamada perdida"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Appel (?:vocal|vidéo) manqué"
    r"|(?:Esta m|M)ensagem (?:foi )?(?:apagada|eliminada)|Você apagou esta mensagem|Chamada de \w+ perdida"
    r"|Questo messaggio è stato eliminato|Hai eliminato questo messaggio"
    r"|Dit bericht is verwijderd|(?:Je|U) hebt dit bericht verwijderd|Bu mesaj silindi|Bu mesajı sildiniz"
    r"|(?:Ta w|W)iadomość została usunięta|Usunięto tę wiadomość|Pesan ini (?:telah )?dihapus"
    r"|Anda (?:telah )?menghapus pesan ini"
    r"|(?:Данное|Это) сообщение (?:было )?удалено|Вы удалили данное сообщение"
    r"|Detta meddelande har raderats|Denne besked (?:er|blev) slettet|Denne meldingen ble slettet"
    r"|Tämä viesti (?:on )?poistettu"
    r"|تم حذف هذه الرسالة|הודעה זו נמחקה|यह मैसेज (?:डिलीट कर|हटा) दिया गया(?: है)?"
    r"|(?:此|这条|這則)(?:消息|訊息)已(?:被)?[删刪]除"
    r"|このメッセージは削除されました|삭제된 메시지입니다)[.。]?"
)
_EDITED = re.compile(
    rf"{_MARK}<[^<>]+>$|<(?=[^<>]{{0,60}}>$)(?:This message was edited|[^<>]*"
    r"(?:bearbeitet|edit[óao]|modifi[éc]|bewerkt"
    r"|изменено|edytowan|düzenlendi|diedit|rediger|muokat|编辑|編輯|編集|수정|편집|تعديل|נערכה)[^<>]*)>"
)
_MEDIA_AFTER_CAPTION = re.compile(f"(?<= ){_MARK}[^{_MARK}@]{{1,60}}$")
_DOCUMENT = re.compile(r".{1,200}\.(?:\w{2,5} • .{1,30}|pdf|docx?|xlsx?|pptx?|txt|csv|zip) ?")


def _layout(lines: Sequence[str]) -> re.Pattern[str] | None:
    timed = [line for line in lines[:12] if _HAS_TIME.search(line, 0, 40)]
    return next((layout for line in timed for layout in map(pattern, _LAYOUTS) if layout.match(line)), None)


def matches(source: Source) -> bool:
    if not (layout := _layout(source.opening)):
        return False
    above: list[str] = []
    rests = [header.string[header.end() :] for header, _ in entries(source.opening, layout.match, above)]
    in_other_chat = sum(1 for line in above if _SENDER.match(line)) >= len(rests)
    return not in_other_chat and (len(rests) > 50 or any(map(_SENDER.match, rests)))


def read(source: Source) -> Iterator[Dialogue]:
    if not (layout := _layout(source.opening)):
        raise InputError("no line starts with WhatsApp's date and time. Try --input-format plain.")
    android = layout.pattern == _ANDROID
    above: list[str] = []
    stamps, said = [], []
    for header, below in entries(_lines(source.text), layout.match, above):
        stamps.append(header["stamp"])  # a notice's date helps to settle the order too
        said.append(_said(header, below, android))
    times = read_times(stamps, source.options.date_order, likely_order=_likely_order(stamps), chronological=True)
    messages = (Message(*found, when) for found, when in zip(said, times, strict=True) if found)
    yield build_dialogue([*preamble(above), *messages], source.id)


def _lines(text: str) -> Iterator[str]:
    """Cleaned except for the marks, and a block at a time, because copies of a long chat fill the memory."""
    right_to_left = text.count("\u200f") > text.count(_MARK)
    start = 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK) + 1 or len(text)
        block = text[start:end].removesuffix("\n")
        if right_to_left:  # such a phone uses the other mark, and also puts it into dates
            block = re.sub(r"\u200f(?=[/.،,\d])|(?<=\d)\u200f", "", block).replace("\u200f", _MARK)
        yield from _MARK.join(map(visible, block.split(_MARK))).split("\n")
        start = end


def _said(header: re.Match[str], below: list[str], android: bool) -> tuple[str, str] | None:
    """The sender and their own words, or None for a notice."""
    sender = _SENDER.match(header.string, header.end())
    if not sender or len(_QUOTES.findall(sender[1])) % 2:  # Nora created group "Trip: lake house"
        return None
    first = header.string[sender.end() :].rstrip()
    if _ATTACHMENT.fullmatch(first):
        first = ""  # a caption may follow
    elif not android and first.startswith(_MARK) and not first.startswith(("@", "\u202a", "+"), 1):
        if "<" not in first and not (header["marked"] and below):
            return None
        first = first.partition(">")[2]
    text = "\n".join([first, *map(str.rstrip, below)]).rstrip() if below else first
    if text.endswith(">"):
        text = _EDITED.sub("", text)
    if header["marked"] and not android:
        text = _MEDIA_AFTER_CAPTION.sub("", text)
        if _DOCUMENT.fullmatch(text):
            return None
    if _PLACEHOLDER.fullmatch(text.lstrip(_MARK)):
        return None
    return sender[1].lstrip(f"{_MARK}~ "), text


def _likely_order(stamps: Sequence[str]) -> str | None:
    """The American locale shows in how it writes: no leading zeros, a short year, and AM in capitals."""
    days = {match[0] for stamp in stamps[:: len(stamps) // 500 + 1] if (match := re.search(r"\d+[/-][\d/-]+", stamp))}
    if any(re.search(r"^0|/0\d/|-", day) for day in days):
        return "dmy"
    if re.search(r"[AP]M", stamps[0] if stamps else ""):
        return "mdy"
    return "dmy" if stamps and re.search(r"[^\W\d]", stamps[0]) else None
