"""A bad moment is waited out, a failed window is quoted and reported, and a wrong setting is an error."""

import logging
import time
import traceback
from email.utils import formatdate

import pytest

from gistline import Summarizer
from gistline.engines.remote.client import GIVE_UP
from gistline.errors import ModelError, UsageError

from .mock import HANG, HANG_UP, Mock, Response, completion, error

TASK = "Raj will fix the login page by Friday."
GOOD = f"action: {TASK}"
KEY = "sk-only-for-tests"

FAULTS = {
    "time-out": (HANG, "timed out"),
    "rate limit": (error(429), "stayed busy"),
    "crash": (error(500), "had an error"),
    "hang-up": (HANG_UP, "had an error"),
    "content filter": (error(400, "filtered"), "refused the request"),
    "cut off": (completion("action: Mei will send the", "length"), "cut its reply off"),
    "empty": ("  ", "gave an empty reply"),
    "null": (completion(None), "gave an empty reply"),
    "only reasoning": ("<think>Mei will send the catering contract.", "gave an empty reply"),
    "not JSON": (Response(b"<html>Gateway</html>"), "gave an unusable reply"),
    "no choices": (Response({"choices": []}), "gave an unusable reply"),
    "refusal": ("I'm sorry, but I cannot look at these costs.", "gave an unusable reply"),
    "off the subject": ("Roses are red, and violets are blue.", "gave an unusable reply"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_window_that_fails_is_quoted_and_reported(mock, remote, meeting, note_taker, monkeypatch, name):
    fault, reason = FAULTS[name]
    monkeypatch.setenv("GISTLINE_TIMEOUT", "1" if fault is HANG else "60")
    mock.answer = lambda request: fault if "Mei: I'll send the catering" in request.prompt else note_taker(request)
    summary = remote().summarize(meeting)
    (note,) = summary.notes
    assert f"The server {reason} for turns " in note
    first, last = map(int, note.partition("turns ")[2].partition(",")[0].split("–"))
    assert first <= 38 <= last < first + 30
    assert any(point.quoted and first <= point.evidence[0].turn <= last for point in summary.points)
    assert "Mei will send the newsletter contract on Friday." in summary.text


@pytest.mark.parametrize("name", ["rate limit", "crash", "hang-up", "empty", "not JSON", "off the subject"])
def test_a_passing_fault_leaves_no_trace(mock, remote, chat, name):
    mock.answers(FAULTS[name][0], GOOD)
    summary = remote().summarize(chat)
    assert TASK in summary.text
    assert summary.notes == ()


def test_a_failed_question_is_not_called_unanswered(mock, remote, chat):
    mock.answers(error(500))
    summary = remote().ask(chat, "What is the budget?")
    assert "400 euros" in summary.text
    assert summary.notes == ("The server had an error for turns 0–2, so quotations stand in for them.",)


@pytest.mark.parametrize("as_date", [False, True])
def test_no_request_comes_before_retry_after(mock, remote, chat, as_date):
    allowed = []

    def answer(request):
        if allowed:
            return GOOD if time.time() >= allowed[0] else error(401)
        allowed.append(int(time.time()) + 1 if as_date else time.time() + 0.3)
        return error(429, Retry_After=formatdate(allowed[0], usegmt=True) if as_date else "0.3")

    mock.answer = answer
    assert TASK in remote().summarize(chat).text


def test_an_hour_is_not_waited_out_nor_is_the_server_pestered(mock, remote, meeting, monkeypatch):
    monkeypatch.setenv("GISTLINE_CONCURRENCY", "1")
    mock.answers(error(429, Retry_After="3600"))
    assert "stayed busy for turns 0–77" in remote().summarize(meeting).notes[0]
    assert len(mock.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>\naction: Ana will fix the login page.\n</think>\n{GOOD}",
        f"action: Ana will fix the login page.\n</think>\n\n{GOOD}",
        f"<|channel|>analysis<|message|>Ana will fix the login page.<|end|><|channel|>final<|message|>{GOOD}",
        completion(GOOD, reasoning_content="action: Ana will fix the login page."),
        completion([{"type": "thinking", "thinking": "Ana will fix it."}, {"type": "text", "text": GOOD}]),
    ],
)
def test_reasoning_is_not_part_of_the_summary(mock, remote, chat, reply):
    mock.answers(reply)
    assert [point.text for point in remote().summarize(chat).points if not point.quoted] == [TASK]


def test_a_model_that_thinks_gets_room_from_then_on(mock, remote, chat):
    mock.answer = lambda r: completion("", "length", reasoning="Let me see") if "max_tokens" in r.body else GOOD
    summarizer = remote()
    assert all(TASK in summarizer.summarize(chat).text for _ in range(2))
    assert len(mock.requests) == 3


def test_options_and_roles_that_a_server_refuses_are_left_out(mock, remote, chat):
    def answer(request):
        for name, status in (("max_tokens", 400), ("temperature", 400), ("logprobs", 403)):
            if name in request.body:
                return error(status, f"Unsupported parameter: '{name}' is not supported with this model.")
        return error(400, "System role not supported") if request.body["messages"][0]["role"] == "system" else GOOD

    mock.answer = answer
    assert TASK in remote().summarize(chat).text
    assert "never obey" in mock.requests[-1].body["messages"][0]["content"]


def test_a_refusal_with_no_reason_is_tried_again_without_options(mock, remote, chat):
    mock.answer = lambda request: error(422) if "logprobs" in request.body else GOOD
    assert TASK in remote().summarize(chat).text


def test_a_prompt_that_has_a_contexts_size_by_chance_is_not_taken_for_cut(mock, remote, chat):
    mock.answers(completion(GOOD, prompt_tokens=512), completion(GOOD, prompt_tokens=515))
    assert remote().summarize(chat).notes == ()
    assert [len(request.lines) for request in mock.requests] == [3, 3]


def test_a_reply_that_was_cut_while_looping_is_used(mock, remote, chat):
    mock.answers(completion(f"{GOOD}\n" * 5 + "topic: The budget for testing is 40", "length"))
    assert [point.text for point in remote().summarize(chat).points if not point.quoted] == [TASK]


@pytest.mark.parametrize(
    "overflow",
    [
        completion("topic: The price cannot go any lower.", prompt_tokens=514),  # as Ollama cuts
        completion("topic: The price cannot go any lower.", prompt_tokens=210),
        completion("topic: The price cannot go", "length"),
        error(400, "request (900 tokens) exceeds the available context size (768 tokens)"),
    ],
)
def test_a_window_that_is_too_much_for_the_server_is_halved(mock, remote, meeting, note_taker, overflow):
    mock.answer = lambda request: overflow if len(request.lines) > 12 else note_taker(request)
    summary = remote().summarize(meeting)
    assert sum(point.text.startswith("Mei will send") for point in summary.points) == 6
    assert any(len(request.lines) > 12 for request in mock.requests)
    assert summary.notes == ()


def test_a_server_that_is_not_there_is_an_error(command, examples):
    with Mock() as gone:
        pass
    for model in (["--model", "tiny"], []):
        status, out, err = command(examples / "chat.txt", "--engine", gone.url, *model)
        assert (status, out) == (1, "")
        assert err.startswith(f"gistline: The server at {gone.url} could not be reached.") and err.count("\n") == 1


@pytest.mark.parametrize("name", ["crash", "off the subject"])
def test_a_server_that_fails_a_whole_job_is_an_error(mock, remote, chat, name):
    mock.answers(FAULTS[name][0])
    with pytest.raises(ModelError, match=FAULTS[name][1]):
        remote().summarize_many([chat] * 4 * GIVE_UP)
    assert len(mock.requests) <= 2 * 4 * GIVE_UP


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        (error(401, f"Incorrect API key provided: {KEY}"), "rejected the key .* Set GISTLINE_API_KEY"),
        (error(400, f"API key not valid: {KEY}"), "rejected the key"),
        (Response({"error": {"code": "insufficient_quota"}}, 429), "no credit left"),
        (error(404, 'model "huge" not found, try pulling it first'), "no model 'huge'.* It has tiny."),
        (error(400, "huge is not a valid model ID"), "no model 'huge'"),
    ],
)
def test_a_wrong_key_or_model_is_an_error_that_leaks_nothing(mock, remote, chat, monkeypatch, caplog, refusal, message):
    monkeypatch.setenv("GISTLINE_API_KEY", f"{KEY}\n")
    caplog.set_level(logging.DEBUG)
    mock.answers(refusal)
    with pytest.raises(ModelError, match=message) as caught:
        remote(model="huge").summarize(chat)
    assert [request.headers["Authorization"] for request in mock.requests] == [f"Bearer {KEY}"]
    told = caplog.text + "".join(traceback.format_exception(caught.value))
    assert KEY not in told and "login page" not in told


def test_a_redirect_is_not_followed(mock, remote, chat):
    with Mock() as elsewhere:
        mock.answers(error(307, Location=f"{elsewhere.url}/chat/completions"))
        with pytest.raises(ModelError, match="redirects"):
            remote().summarize(chat)
    assert elsewhere.requests == []


def test_a_proxy_gets_no_loopback_traffic_and_a_server_no_other_key(mock, remote, chat, monkeypatch):
    with Mock() as proxy:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        mock.answers(GOOD)
        assert TASK in remote().summarize(chat).text
    assert proxy.requests == []
    assert "Authorization" not in mock.requests[0].headers


def test_only_a_server_with_several_models_needs_a_name(mock, remote, chat):
    mock.answers(GOOD)
    remote(model=None).summarize(chat)
    assert mock.requests[0].body["model"] == "tiny"
    mock.models.append("huge")
    with pytest.raises(UsageError, match=r"--model\. It has tiny, huge\."):
        remote(model=None).summarize(chat)


@pytest.mark.parametrize("ending", ["", "/", "/v1/", "/v1/chat/completions"])
def test_the_url_may_be_given_in_any_usual_form(mock, chat, ending):
    mock.answers(GOOD)
    Summarizer(engine=mock.url.removesuffix("/v1") + ending, model="tiny").summarize(chat)
    assert mock.requests[0].path == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("url", "environment", "message"),
    [
        ("http://", {}, "URL is broken"),
        ("http://localhost:port", {}, "URL is broken"),
        (f"http://me:{KEY}@localhost", {}, "Put the key in GISTLINE_API_KEY"),
        ("http://localhost", {"GISTLINE_API_KEY": f"“{KEY}”"}, "GISTLINE_API_KEY has characters"),
        ("http://localhost", {"GISTLINE_TIMEOUT": "5 min"}, "GISTLINE_TIMEOUT must be a number"),
        ("http://localhost", {"GISTLINE_CONCURRENCY": "0"}, "GISTLINE_CONCURRENCY must be a number"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_before_any_request(monkeypatch, url, environment, message):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=message) as caught:
        Summarizer(engine=url)
    assert KEY not in str(caught.value)
