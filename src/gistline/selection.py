"""Which turns may be summarized, and what in them is masked.

Turns keep their places and texts keep their lengths, so evidence still points into the file as it was read.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

from gistline.dialogue import Dialogue, Look, Turn
from gistline.errors import InputError

MASK = "X"

Bound = datetime | float  # a date and clock time, or seconds into the conversation


@dataclass(frozen=True)
class Selection:
    include_private: bool = False
    redact: bool = False  # also mask e-mail addresses and phone numbers
    since: Bound | None = None  # both bounds are inclusive
    until: Bound | None = None
    speakers: Mapping[str, str] = field(default_factory=dict)  # label in the file -> name to use

    def apply(self, dialogue: Dialogue) -> Dialogue:
        """Blank the turns that are left out, and mask and rename in the rest."""
        texts = mask_cards(dialogue.turns)
        names = dict(self.speakers)
        if self.redact:
            texts = mask_contacts(texts)
            names = _pseudonyms(dialogue.speakers) | names
        kept = [self.include_private or not turn.private for turn in dialogue.turns]
        for bound, side in ((self.since, -1), (self.until, 1)):
            if bound is not None:
                kept = [keep and at != side for keep, at in zip(kept, _sides(dialogue, bound), strict=True)]

        def select(turn: Turn, text: str, keep: bool) -> Turn:
            speaker = names.get(turn.speaker, turn.speaker) if keep and turn.speaker else None
            focus = tuple(Look(names.get(who, who), names.get(at, at), share) for who, at, share in turn.focus if keep)
            if keep and (speaker, text, focus) == (turn.speaker, turn.text, turn.focus):
                return turn
            return Turn(speaker, text if keep else "", turn.start, turn.private, turn.sent, focus)

        # A chat with a stranger is named after their number or address.
        named_by_contact = self.redact and re.search("[+@]", dialogue.id)
        return replace(
            dialogue,
            id=mask_contacts([dialogue.id])[0] if named_by_contact else dialogue.id,
            turns=tuple(map(select, dialogue.turns, texts, kept)),
            roles={names.get(label, label): role for label, role in dialogue.roles.items()},
        )


def _sides(dialogue: Dialogue, bound: Bound) -> Iterator[int]:
    """For each turn: -1 before the bound, 0 at it, 1 after. A turn with no time goes with the one before."""
    gaps = [_seconds_after(turn, bound) for turn in dialogue.turns]
    last = next((gap for gap in gaps if gap is not None), None)
    if last is None:
        if not gaps:
            return
        lack = "dates" if isinstance(bound, datetime) else "times"
        timed = any(turn.start is not None for turn in dialogue.turns)
        remedy = "Give --since and --until as offsets, such as 12:30" if timed else "Drop --since and --until"
        raise InputError(f"Conversation '{dialogue.id}' has no {lack} to select by. {remedy}.")
    for gap in gaps:
        last = last if gap is None else gap
        yield (last > 0) - (last < 0)


def _seconds_after(turn: Turn, bound: Bound) -> float | None:
    if not isinstance(bound, datetime):
        return None if turn.start is None else turn.start - bound
    if turn.sent is None:
        return None
    if turn.sent.tzinfo and bound.tzinfo:
        return (turn.sent - bound).total_seconds()
    # Without both zones, compare the clock times as written.
    return (turn.sent.replace(tzinfo=None) - bound.replace(tzinfo=None)).total_seconds()


_UNITS = "zero one two three four five six seven eight nine".split()  # noqa: SIM905
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_SPOKEN = {word: str(value) for value, word in enumerate(_UNITS + _TEENS)} | {"oh": "0"}
_SPOKEN |= {word: str(value * 10) for value, word in enumerate(_TENS, 2)}
_REPEATS = {"double": 2, "triple": 3}
_GROUP = re.compile(
    rf"(?P<figures>\d+)|\b(?=[defnostz])(?a:(?P<tens>{'|'.join(_TENS)})[ -](?P<unit>{'|'.join(_UNITS[1:])})"
    rf"|(?:(?P<repeat>double|triple) )?(?P<word>{'|'.join(_SPOKEN)}))\b",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"[\s,./…()–—-]{0,4}(?:(?:uh+|um+|er+m?|dash|space)[\s,.…-]{1,4})?", re.IGNORECASE)

# The issuers' prefixes and lengths keep most other numbers that pass the Luhn check unmasked.
_USUAL_CARD = re.compile(r"(?:[2-6]\d|8[12]|97)\d{14}|3[47]\d{13}|3[0689]\d{12}")
_RARE_CARD = re.compile(r"(?:4\d|5[0678]|6\d)\d{11}|(?:35|4\d|5[0678]|6\d)\d{15,17}")
_LONGEST_CARD = 19
_CARD_TALK = re.compile(r"card|visa|amex|debit|credit|karte|carte|tarjeta|cartão|卡|カード", re.IGNORECASE)
_MOST_TURNS_BETWEEN_PIECES = 3


class _Number(NamedTuple):
    """Digits that were written or spoken together."""

    turn: int
    start: int
    end: int
    digits: str


Run = Sequence[_Number]  # groups of digits that only a pause parts


def _groups(turn: int, text: str) -> Iterator[_Number]:
    for match in _GROUP.finditer(text):
        if figures := match["figures"]:
            digits = figures if figures.isascii() else "".join(str(int(figure)) for figure in figures)
        elif match["tens"]:
            digits = _SPOKEN[match["tens"].lower()][0] + _SPOKEN[match["unit"].lower()]
        else:
            digits = _SPOKEN[match["word"].lower()] * _REPEATS.get((match["repeat"] or "").lower(), 1)
        yield _Number(turn, *match.span(), digits)


def _runs(turn: int, text: str) -> list[list[_Number]]:
    runs: list[list[_Number]] = []
    for group in _groups(turn, text):
        if runs and _PAUSE.fullmatch(text, runs[-1][-1].end, group.start):
            runs[-1].append(group)
        else:
            runs.append([group])
    return runs


def _joined(groups: Run) -> _Number:
    return _Number(groups[0].turn, groups[0].start, groups[-1].end, "".join(group.digits for group in groups))


def _passes_luhn(digits: str) -> bool:
    doubled = sum(sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0


def _cards(parts: Run) -> Iterator[Run]:
    """The stretches of `parts` that spell a card number. An expiry date may well follow it."""
    for first in range(len(parts)):
        if parts[first].digits[0] in "017":  # no issuer
            continue
        digits = ""
        for last in range(first, len(parts)):
            digits += parts[last].digits
            if len(digits) > _LONGEST_CARD:
                break
            alone = last - first + 1 in (1, len(parts))
            issued = _USUAL_CARD.fullmatch(digits) or (alone and _RARE_CARD.fullmatch(digits))
            if issued and _passes_luhn(digits):
                yield parts[first : last + 1]


def _chains(runs: Sequence[Run], turns: Sequence[Turn]) -> Iterator[list[Run]]:
    """Runs in nearby turns: of each speaker, and of everyone, because diarization makes mistakes."""
    voices: dict[str | None, list[Run]] = defaultdict(list)
    for run in runs:
        voices[turns[run[0].turn].speaker].append(run)
    for spoken in (*voices.values(), runs):
        chain: list[Run] = []
        for run in spoken:
            if chain and run[0].turn - chain[-1][0].turn > _MOST_TURNS_BETWEEN_PIECES + 1:
                yield chain
                chain = []
            chain.append(run)
        yield chain


def _split_cards(runs: Sequence[Run], turns: Sequence[Turn]) -> Iterator[_Number]:
    """The pieces of cards that were dictated with words or other turns in between, and their read-backs."""
    whole = {group: piece for run, piece in zip(runs, map(_joined, runs), strict=True) for group in run}
    long = [run for run in runs if len(whole[run[0]].digits) >= 3]
    echoes: dict[int, set[str]] = defaultdict(set)
    for chain in (*_chains(long, turns), *_chains(runs, turns)):
        for card in _cards([group for run in chain for group in run]):
            if card[0].start == whole[card[0]].start and _is_dictation(card, turns):
                yield from (whole[group] for group in card)
                digits = _joined(card).digits
                for index in range(card[0].turn, card[-1].turn + 2):
                    echoes[index] |= {digits[a:b] for a, b in combinations(range(len(digits) + 1), 2)}
    pieces = (whole[run[0]] for run in long)
    yield from (piece for piece in pieces if piece.digits in echoes.get(piece.turn, ()))


def _is_dictation(card: Run, turns: Sequence[Turn]) -> bool:
    """One in ten lists of prices passes the Luhn check, so scattered digits need more to go on."""
    indexes = {group.turn for group in card}
    if sum(group.end - group.start for group in card) * 3 >= sum(len(turns[index].text) for index in indexes):
        return True
    if len(indexes) > 4:
        return False
    nearby = turns[max(0, card[0].turn - 6) : card[0].turn + 3]
    start = card[0].start  # a long turn is searched only around the number
    return any(_CARD_TALK.search(turn.text[:300] + turn.text[max(0, start - 300) : start]) for turn in nearby)


def mask_cards(turns: Sequence[Turn]) -> list[str]:
    """Each turn's text, with payment card numbers masked."""
    found: list[_Number] = []
    pieces: list[Run] = []
    for index, turn in enumerate(turns):
        for run in _runs(index, turn.text):
            _, start, end, digits = _joined(run)
            if len(digits) >= 13 and (cards := list(_cards(run))):
                found += map(_joined, cards)
            elif len(digits) >= 3 or start == 0 or end >= len(turn.text) - 1:  # a caption may cut anywhere
                pieces.append(run)
    texts = [turn.text for turn in turns]
    spans: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for number in (*found, *_split_cards(pieces, turns)):
        spans[number.turn].add((number.start, number.end))
    for index, hidden in spans.items():
        texts[index] = _masked(texts[index], hidden)
    return texts


def _masked(text: str, spans: Collection[tuple[int, int]]) -> str:
    """Separators are masked too, because the lengths of spoken digits would give them away."""
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = MASK * (end - start)
    return "".join(characters)


_EMAIL = re.compile(
    r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
    r"|\b\w{1,40}(?:(?:\.| dot | underscore )\w{1,40}){0,4} at (?:[\w-]{1,40} dot ){1,3}[a-z]{2,6}\b"
)
_PHONE_TALK = re.compile(r"phone|\b(?:call|ring|text|reach|tel|mobile|cell|fax)\b|my number", re.IGNORECASE)
_REFERENCE = re.compile(r"(?:\b(?:order|ticket|invoice|tracking|reference|case|serial)\b[\w :#]{0,14}|[#$€£]|[A-Z]-?)$")
_DATE_OR_AMOUNT = re.compile(
    r"(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)(?: \d\d?)?|\d{1,3}(?:,\d{3})+(?:\.\d+)?"
    r"|[12]\d{3}(?:[, –-]+[12]\d{3})+"
)
_LOCAL_PHONE = re.compile(r"\d{3}-\d{4}")


def _phones(text: str, asked: bool) -> Iterator[tuple[int, int]]:
    for run in _runs(0, text):
        _, start, end, digits = _joined(run)
        if len(digits) < 7 or _DATE_OR_AMOUNT.fullmatch(text, start, end):
            continue
        before = text[max(0, start - 30) : start]
        if before.endswith(("+", "(")):
            yield start - 1, end
        elif not _REFERENCE.search(before[:-2].lower() + before[-2:]) and (
            asked or len(digits) >= 9 or _LOCAL_PHONE.fullmatch(text, start, end)
        ):
            yield start, end


def mask_contacts(texts: Sequence[str]) -> list[str]:
    """The texts of consecutive turns, with e-mail addresses and phone numbers masked."""
    masked = []
    asked_before = False
    for text in texts:
        asked = bool(_PHONE_TALK.search(text))
        spans = list(_phones(text, asked or asked_before))
        if "@" in text or " dot " in text:
            spans += (match.span() for match in _EMAIL.finditer(text))
        masked.append(_masked(text, spans))
        asked_before = asked
    return masked


def _pseudonyms(labels: Sequence[str]) -> dict[str, str]:
    """Chats label strangers by number or address. Masks would make them all one person."""
    exposed = [label for label in labels if mask_contacts([label]) != [label]]
    return {label: f"Contact {number}" for number, label in enumerate(exposed, 1)}
