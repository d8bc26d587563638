from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gistline.dialogue import Dialogue, Turn
from gistline.errors import InputError
from gistline.selection import Selection


def selected(*lines, **options):
    dialogue = Dialogue(tuple(Turn(*line.split(": ", 1)) for line in lines))
    return [turn.text for turn in Selection(**options).apply(dialogue).turns]


def test_a_private_turn_is_blanked_in_place():
    dialogue = Dialogue((Turn("Ana", "Psst", private=True), Turn("Raj", "Hi")))
    assert Selection().apply(dialogue).turns == (Turn(None, "", private=True), Turn("Raj", "Hi"))
    assert Selection(include_private=True).apply(dialogue) == dialogue


def test_renaming_carries_the_role():
    dialogue = Dialogue((Turn("spk_0", "Hi"),), roles={"spk_0": "agent"})
    renamed = Selection(speakers={"spk_0": "Ana"}).apply(dialogue)
    assert (renamed.speakers, renamed.roles) == (["Ana"], {"Ana": "agent"})


def test_bounds_are_inclusive_and_a_turn_without_a_time_follows_the_one_before():
    dialogue = Dialogue(tuple(Turn("Ana", "Hi", start) for start in (0, 10, None, 20, 30)))
    assert [bool(turn.text) for turn in Selection(since=10, until=20).apply(dialogue).turns] == [
        0,
        1,
        1,
        1,
        0,
    ]


def test_a_date_without_a_zone_means_the_clock_in_the_file():
    dialogue = Dialogue((Turn("Ana", "Hi", sent=datetime.fromisoformat("2025-03-04T00:30+02:00")),))
    assert Selection(since=datetime(2025, 3, 4)).apply(dialogue).speakers
    assert not Selection(since=datetime(2025, 3, 4, tzinfo=UTC)).apply(dialogue).speakers


def test_a_date_cannot_select_from_a_recording():
    with pytest.raises(InputError, match="offsets"):
        Selection(since=datetime(2025, 3, 4)).apply(Dialogue((Turn("Ana", "Hi", 3),)))


@pytest.mark.parametrize(
    "card",
    ["4111111111111111", "4111 1111 1111 1111", "5500-0000-0000-0004", "3782 822463 10005",
     "4111.1111.1111.1111", "4111, uh, 1111, 1111, 1111", "4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1",
     "４１１１１１１１１１１１１１１１", "4222222222222",
     "four two four two, four two four two, four two four two, four two four two",
     "4111 / 1111 / 1111 / 1111", "forty-one eleven, double one double one, triple one one, 1111"],
)  # fmt: skip
def test_cards_are_always_masked(card):
    assert selected(f"Ana: It is {card} 12/27, thanks.") == [f"It is {'X' * len(card)} 12/27, thanks."]


def test_a_card_dictated_over_several_turns_is_masked_with_its_read_back():
    lines = [
        "Bea: Your card?",
        "Ana: It's 4539 1488",
        "Bea: 4539 1488, yes",
        "Ana: then 0343",
        "Bea: Mm-hm",
        "Ana: 6467.",
    ]
    assert selected(*lines) == [
        "Your card?",
        "It's XXXXXXXXX",
        "XXXXXXXXX, yes",
        "then XXXX",
        "Mm-hm",
        "XXXX.",
    ]


def test_a_card_cut_anywhere_by_a_caption_is_masked():
    assert selected("Ana: four five 3 9 1488 0343 64", "Ana: 67 is the number") == [
        "X" * 26,
        "XX is the number",
    ]


@pytest.mark.parametrize(
    "text", ["Order 4111 1111 1111 1112", "Sent at 1741874700009", "ISBN 9780306406157", "Call 202-555-0143"]
)
def test_other_numbers_are_kept(text):
    assert selected(f"Ana: {text}") == [text]


def test_prices_that_happen_to_pass_the_check_are_kept():
    lines = [f"Ana: We could probably agree on {price} for the whole job" for price in (4539, 1488, 1343, 6465)]
    assert selected(*lines) == [line[5:] for line in lines]


@pytest.mark.parametrize(
    "contact",
    ["ana.ruiz+x@example.co.uk", "ana dot ruiz at example dot com", "+44 7700 900456", "(202) 555-0143",
     "555-0143", "202.555.0143", "06 12 34 56 78", "030/12345678", "+1 (202) 555-0143",
     "oh seven seven double oh nine double oh four five six"],
)  # fmt: skip
def test_redact_masks_contact_details(contact):
    assert selected(f"Ana: Use {contact}.", redact=True) == [f"Use {'X' * len(contact)}."]


@pytest.mark.parametrize(
    "text",
    [
        "Order 123456789",
        "On 2025-03-04 10:30",
        "It costs 1,250,000,000",
        "In 2023, 2024, 2025",
        "Call on 04/03/2025",
    ],
)
def test_redact_keeps_what_only_looks_like_a_phone_number(text):
    assert selected(f"Ana: {text}", redact=True) == [text]


def test_redact_keeps_speakers_apart_who_are_known_by_number():
    dialogue = Dialogue((Turn("+44 7700 900456", "Hi"), Turn("raj@example.com", "Hello"), Turn("Ana", "Hey")))
    assert Selection(redact=True).apply(dialogue).speakers == ["Contact 1", "Contact 2", "Ana"]
    assert Selection(redact=True).apply(Dialogue((), "Chat with +44 7700 900456")).id == "Chat with " + "X" * 15


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(["4111", "1111", "one", " ", "-", "a@b.co", "+", "٣", "ſix"])).map("".join)))
def test_masking_moves_nothing(texts):
    masked = selected(*(f"Ana: {text}" for text in texts), redact=True)
    for before, after in zip(texts, masked, strict=True):
        assert all(new in (old, "X") for old, new in zip(before, after, strict=True))
