"""Payment card numbers: typed, spoken, or dictated over several turns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from gistline.dialogue import Turn
from gistline.masking.digits import Digits, Run, digit_runs, joined, masked

# The issuers' prefixes and lengths keep most other numbers that pass the Luhn check unmasked.
_USUAL_CARD = re.compile(r"(?:[2-6]\d|8[12]|97)\d{14}|3[47]\d{13}|3[0689]\d{12}")
_RARE_CARD = re.compile(r"(?:4\d|5[0678]|6\d)\d{11}|(?:35|4\d|5[0678]|6\d)\d{15,17}")
_LONGEST_CARD = 19
_CARD_TALK = re.compile(r"card|visa|amex|debit|credit|karte|carte|tarjeta|cartão|卡|カード", re.IGNORECASE)
_MOST_TURNS_BETWEEN_PIECES = 3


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


def _split_cards(runs: Sequence[Run], turns: Sequence[Turn]) -> Iterator[Digits]:
    """The pieces of cards that were dictated with words or other turns in between, and their read-backs."""
    whole = {group: piece for run, piece in zip(runs, map(joined, runs), strict=True) for group in run}
    long = [run for run in runs if len(whole[run[0]].digits) >= 3]
    echoes: dict[int, set[str]] = defaultdict(set)
    for chain in (*_chains(long, turns), *_chains(runs, turns)):
        for card in _cards([group for run in chain for group in run]):
            if card[0].start == whole[card[0]].start and _is_dictation(card, turns):
                yield from (whole[group] for group in card)
                digits = joined(card).digits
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
    found: list[Digits] = []
    pieces: list[Run] = []
    for index, turn in enumerate(turns):
        for run in digit_runs(index, turn.text):
            _, start, end, digits = joined(run)
            if len(digits) >= 13 and (cards := list(_cards(run))):
                found += map(joined, cards)
            elif len(digits) >= 3 or start == 0 or end >= len(turn.text) - 1:  # a caption may cut anywhere
                pieces.append(run)
    texts = [turn.text for turn in turns]
    spans: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for number in (*found, *_split_cards(pieces, turns)):
        spans[number.turn].add((number.start, number.end))
    for index, hidden in spans.items():
        texts[index] = masked(texts[index], hidden)
    return texts
