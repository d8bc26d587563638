"""Summaries in the conversation's language, or in another."""

import pytest

from gistline import Dialogue
from gistline.engines.remote.languages import Language
from gistline.errors import UsageError

GERMAN = Dialogue.from_text(
    "Jonas: Die Lieferung aus Hamburg kommt leider erst am 5. Mai.\n"
    "Petra: Dann müssen wir den Kunden informieren. Was kostet der Versand?\n"
    "Jonas: Der Versand kostet 1.250,50 Euro, die Bestellung heißt KX-4471.\n"
    "Petra: Gut, ich schreibe dem Kunden morgen um 10 eine Nachricht."
)
CHINESE = Dialogue.from_text(
    "李明: 新版本的登录页面还有问题，客户已经投诉了。\n王芳: 我周五之前修复登录页面。\n李明: 好的，测试预算是3000元。"
)
ONLY_EXACT = "Outside English, only numbers and identifiers are checked against the conversation."


def written(summary):
    return [point.text for point in summary.points if not point.quoted]


def test_german_is_summarized_in_german(mock, remote):
    true = [
        "Die Lieferung aus Hamburg verspätet sich bis zum 5. Mai.",
        "Die Versandkosten der Bestellung KX-4471 betragen 1.250,50 Euro.",
        "Petra schreibt dem Kunden um 10 am nächsten Tag.",
    ]
    false = "Die Bestellung KX-4417 kostet 900 Euro."
    mock.answers(f"title: Verspätete Lieferung\ntopic: {true[0]} {true[1]}\ntopic: {false}\naction: {true[2]}")
    summary = remote().summarize(GERMAN)
    assert "own language (German)" in mock.requests[0].prompt
    assert written(summary) == true
    assert (summary.language, summary.notes) == ("de", (ONLY_EXACT,))
    assert summary.topics[0].title == "Verspätete Lieferung"
    assert summary.points[-1].owner == "Petra"


def test_chinese_is_summarized_in_chinese(mock, remote):
    mock.answers(
        "title：登录页面问题\ntopic：测试预算为3000元。测试预算为5000元。\naction：王芳将在周五前修复登录页面。"
    )
    summary = remote().summarize(CHINESE)
    assert written(summary) == ["测试预算为3000元。", "王芳将在周五前修复登录页面。"]
    assert [said.turn for said in summary.points[0].evidence] == [2]
    assert (summary.topics[0].title, summary.points[-1].owner) == ("登录页面问题", "王芳")


def test_a_translation_stands_on_the_lines_that_it_cites(mock, remote, chat):
    mock.answer = lambda request: (
        "title: Defekte Anmeldeseite\n"
        f"topic: Für Tests stehen 400 Euro bereit {request.number_of('budget')}.\n"
        f"topic: Für Tests stehen 700 Euro bereit. {request.number_of('budget')}\n"
        "decision: Alle bekommen Urlaub. [9]\n"
        f"action: Raj repariert die Anmeldeseite bis Freitag. {request.number_of('fix')}"
    )
    summary = remote(language="Deutsch").summarize(chat)
    assert "Write in German." in mock.requests[0].prompt
    assert written(summary) == ["Für Tests stehen 400 Euro bereit.", "Raj repariert die Anmeldeseite bis Freitag."]
    assert [{said.turn for said in point.evidence} for point in summary.points if not point.quoted] == [{2}, {1}]
    assert (summary.language, summary.notes) == ("de", (ONLY_EXACT,))
    assert summary.topics[0].title == "Defekte Anmeldeseite"


def test_a_translation_into_english_keeps_its_dates(mock, remote):
    true = ["The delivery from Hamburg comes on May 5.", "Petra will write to the customer at 10 tomorrow."]
    mock.answers(f"topic: {true[0]} [1]\naction: {true[1]} [4]")
    summary = remote(language="en").summarize(GERMAN)
    assert written(summary) == true
    assert summary.points[-1].owner == "Petra"


def test_a_long_conversation_has_a_translated_line(mock, remote, meeting):
    line = "Das Team bespricht die Kosten mehrerer Verträge."
    mock.answer = lambda r: "topic: Der Preis ist zu hoch. [1, 2]" if "Labels" in r.prompt else line
    summary = remote(length="line", language="de").summarize(meeting)
    assert summary.text == line
    assert summary.points[0].evidence


def test_a_translation_that_cites_nothing_is_reported(mock, remote, meeting):
    mock.answers("topic: Der Preis ist zu hoch.\nproblem: none")
    summary = remote(language="de").summarize(meeting)
    assert summary.points and not written(summary)
    assert "gave an unusable reply" in summary.notes[0]


def test_a_reply_in_the_wrong_language_is_reported(mock, remote):
    mock.answers("topic: The delivery from Hamburg is late, and they think that the customer should know about it.")
    summary = remote().summarize(GERMAN)
    assert summary.points and not written(summary)
    assert "replied in the wrong language" in summary.notes[0]


@pytest.mark.parametrize(
    ("typed", "code", "name"),
    [
        ("DE", "de", "German"),
        (" german", "de", "German"),
        ("日本語", "ja", "Japanese"),
        ("pt-BR", "pt", "Portuguese (Brazil)"),
        ("Traditional Chinese", "zh", "Chinese (Traditional)"),
    ],
)
def test_a_language_is_known_by_its_code_or_name(typed, code, name):
    assert Language.typed(typed) == Language(code, name)


def test_an_unknown_language_is_refused(remote):
    with pytest.raises(UsageError, match="Unknown language 'Germn'"):
        remote(language="Germn")
