from hypothesis import given
from hypothesis import strategies as st
from sentencepiece import SentencePieceProcessor

from gistline import Dialogue, Turn
from gistline.engines import prompts
from gistline.engines.stand_ins import StandIns
from gistline.runtime.checkpoint import FAST, Checkpoint
from gistline.transcript import Transcript

NAMES = [
    "Łukasz",
    "Lukasz",
    "王伟",
    "王薇",
    "#Person1#",
    "#Person10#",
    "SPEAKER_00",
    "Zoë",
    "Ольга",
    "Nguyễn Thị",
]


@given(st.lists(st.sampled_from(NAMES), min_size=1, unique=True))
def test_names_survive_the_tokenizer(names):
    pieces = SentencePieceProcessor(model_file=str(Checkpoint.shipped(FAST).base_folder() / "spiece.model"))
    stand_ins = StandIns(Transcript(Dialogue(tuple(Turn(name, "Alex owes ₹500.") for name in names))))
    sentence = f"{' and '.join(names)} paid Alex ₹500 at https://example.org/pay?id=7."
    assert stand_ins.restore(pieces.decode(pieces.encode(stand_ins.hide(sentence)))) == sentence


def test_notes_read_back():
    points = [
        ("history", "It began at 10:40."),
        ("history", "It hurts."),
        ("family_history", "None is known."),
    ]
    notes = prompts.format_notes(["Pain", "Family"], points)
    assert prompts.parse_notes(notes, ["history", "family_history"]) == (["Pain", "Family"], points)


def test_a_key_that_was_not_asked_for_is_left_out():
    assert prompts.parse_notes("budget: It is 5. overview: They met.", ["budget"]) == (
        [],
        [("budget", "It is 5.")],
    )
