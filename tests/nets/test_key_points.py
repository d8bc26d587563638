import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistline.errors import TemplateError
from gistline.evaluation.corpora import simulated
from gistline.nets.key_points import SUPPORT_RULES, load_rules
from gistline.nets.tokens import tokenize
from gistline.templates import built_in


def test_the_first_rule_wins_unmatched_sentences_inherit_and_neighbours_merge():
    rules = load_rules(SUPPORT_RULES)
    summary = "Parcel lost. The agent offered a voucher. Worth $5. The customer did not accept it. The call ended."
    assert rules.parts(summary) == [
        ("question_description", "Parcel lost."),
        ("solution", "The agent offered a voucher. Worth $5."),
        ("user_disapproval", "The customer did not accept it."),
        ("end", "The call ended."),
    ]
    assert rules.template == built_in("support")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_users_rules_bring_their_own_keys_and_headings(tmp_path, encoding):
    text = (
        '[[points]]\r\nkey = "Fix offered"\r\nheading = "方案"\r\npatterns = ["退款"]\r\n[[points]]\r\nkey = "问题"\r\n'
    )
    (tmp_path / "rules.toml").write_bytes(text.encode(encoding))
    rules = load_rules(tmp_path / "rules.toml")
    assert rules.parts("灯坏了。客服同意退款。") == [("问题", "灯坏了。"), ("fix_offered", "客服同意退款。")]
    assert [point.heading for point in rules.template.points] == ["方案", "问题"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[points]\n", "line 1"),
        ("points = []", "at least 1"),
        ("points = [{key = 'a', pattern = ['x']}]", "points no. 1 pattern"),
        ("points = [{key = 'a'}, {key = 'b', patterns = ['(']}]", "no. 2 patterns: '(' is no regular expression"),
        ("points = [{key = 'a', patterns = ['x|']}]", "matches every sentence"),
        ('points = [{key = "a", patterns = ["\\bx"]}]', "single quotes"),
        ("points = [{key = 'a b'}, {key = 'A_B'}]", "defined twice"),
        ("opening = 'b'\npoints = [{key = 'a'}]", "not one of the keys"),
    ],
)
def test_a_broken_rule_file_names_the_fault(tmp_path, text, cause):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(TemplateError, match=re.escape(cause)):
        load_rules(tmp_path / "rules.toml")


@given(st.integers(), st.sampled_from(list(simulated.WORDINGS)))
def test_a_simulated_call_is_seeded_says_its_identifiers_and_fits_the_rules(seed, split):
    (call,) = simulated.simulate(1, split, seed)
    assert simulated.simulate(2, split, seed)[0] == call
    said = {token for turn in call.example.dialogue.turns for token in tokenize(turn.text)}
    assert said.issuperset(call.identifiers)
    parts = load_rules(simulated.RULES).parts(call.example.references[0])
    assert parts == [(point.key, point.text) for point in call.example.points]


def test_simulated_calls_have_the_hard_cases_and_the_test_split_is_unseen():
    training, test = (simulated.simulate(300, split) for split in ("train", "test"))
    points = [call.example.points for call in training]
    assert len({point.key for each in points for point in each}) == 37
    offers = [[point.text for point in each if point.key == "solution"] for each in points]
    assert any(len(set(each)) < len(each) for each in offers)
    for seen in (lambda call: call.identifiers, lambda call: [turn.text for turn in call.example.dialogue.turns]):
        assert not {item for call in training for item in seen(call)} & {item for call in test for item in seen(call)}
