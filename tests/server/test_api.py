import json
import socket
import subprocess
import sys
import tempfile
import zipfile
from io import BytesIO
from pathlib import Path

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from gistline import Dialogue, Summarizer
from gistline.server.access import Access
from gistline.server.limits import Limits

TALK = "Ana: Can you send the 3 contracts?\nRaj: Yes, I'll send the 3 contracts on Friday."
TWO = "".join(json.dumps({"id": id, "dialogue": TALK}) + "\n" for id in ("first", "second"))
JSON = {"content-type": "application/json"}


def plain(result):
    return json.loads(json.dumps(result.to_dict()))


def test_it_returns_what_the_library_does(serve, summarizer):
    client, dialogue = serve(summarizer), Dialogue.from_text(TALK)
    for route, fields, expected in (
        ("summarize", {"kind": "Chat", "length": "brief"}, summarizer.using("chat", "brief").summarize(dialogue)),
        ("ask", {"question": "When?"}, summarizer.ask(dialogue, "When?")),
        ("check", {"summary": "Raj will send 4."}, summarizer.check(dialogue, "Raj will send 4.")),
    ):
        assert client.post(f"/v1/{route}", json={"dialogue": TALK, **fields}).json() == plain(expected)


def test_text_turns_a_file_and_what_was_read_give_one_summary(service):
    expected = service.post("/v1/summarize", json={"dialogue": TALK}).json()
    turns = [dict(zip(("speaker", "text"), line.split(": "), strict=True)) for line in TALK.splitlines()]
    (read,) = service.post("/v1/read", json={"dialogue": TALK}).json()["conversations"]
    upload = {"file": ("C:\\talks\\dialogue.txt", TALK.encode("utf-16"))}
    assert expected["points"]
    for request in ({"json": {"dialogue": turns}}, {"json": {"dialogue": read}}, {"files": upload}):
        assert service.post("/v1/summarize", **request).json() == expected


def test_one_of_a_files_conversations_can_be_chosen(service):
    reply = service.post("/v1/summarize", files={"file": ("two.jsonl", TWO)}, data={"conversation": "second"})
    assert reply.json()["id"] == "second"


def test_a_path_is_only_text(service, examples):
    path = str(examples / "chat.txt")
    (read,) = service.post("/v1/read", json={"dialogue": path}).json()["conversations"]
    assert [turn["text"] for turn in read["turns"]] == [path]


def test_private_turns_and_cards_never_come_back(service):
    turns = [
        {"speaker": "Ana", "text": "Charge my card 4111 1111 1111 1111 today."},
        {"speaker": "Raj", "text": "She is a nuisance.", "private": True},
    ]
    dialogue = {"turns": turns}
    summary = service.post("/v1/summarize", json={"dialogue": dialogue}).json()
    for route, fields in (
        ("summarize", {}),
        ("read", {}),
        ("render", {"summary": summary, "format": "html"}),
        ("rename", {"summary": summary, "speakers": {"Ana": "Anna"}}),
    ):
        text = service.post(f"/v1/{route}", json={"dialogue": dialogue, **fields}).text
        assert "XXXX" in text
        assert "4111" not in text
        assert "nuisance" not in text


def test_an_upload_never_goes_to_disk(service, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    with zipfile.ZipFile(export := BytesIO(), "w") as archive:
        archive.writestr("chat.txt", TALK)
        archive.writestr("photo.jpg", bytes(3_000_000))
    assert service.post("/v1/summarize", files={"file": ("export.zip", export.getvalue())}).status_code == 200


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"json": {}}, 422, "Give either 'dialogue'"),
        ({"json": []}, 422, "the body"),
        ({"json": {"dialogue": " \n"}}, 422, "empty"),
        ({"json": {"dialogue": 5}}, 422, "dialogue: Input should be text"),
        ({"json": {"dialogue": {"turns": [{"speaker": "Ana", "text": "Hi", "secret": True}]}}}, 422, "secret"),
        ({"json": {"dialogue": TALK, "kind": "opera"}}, 422, "meeting"),
        ({"json": {"dialogue": TALK, "length": "long"}}, 422, "brief"),
        ({"json": {"dialogue": TALK, "engine": "quote"}}, 422, "no field 'engine'"),
        ({"json": {"dialogue": TALK, "template": "mine.toml"}}, 422, "no field 'template'"),
        ({"json": {"file": "chat.txt"}}, 422, "file"),
        ({"content": '{"dialogue": ', "headers": JSON}, 400, "not valid JSON"),
        ({"content": "x", "headers": {"content-type": "multipart/form-data"}}, 400, "boundary"),
        ({"content": TALK}, 415, "Content-Type"),
        ({"files": {"file": ("minutes.pdf", "%PDF-1.7")}}, 422, "minutes.pdf: it is a PDF"),
        ({"files": {"file": ("two.jsonl", TWO)}}, 422, "first, second"),
        ({"files": {"file": ("two.jsonl", TWO)}, "data": {"conversation": "third"}}, 422, "no conversation 'third'"),
    ],
)
def test_bad_input_names_its_cause(service, request_, status, cause):
    reply = service.post("/v1/summarize", **request_)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True), reply.text


def test_half_an_emoji_does_no_harm(service):
    reply = service.post("/v1/summarize", content=json.dumps({"dialogue": f"{TALK} \ud83d"}), headers=JSON)
    assert reply.json()["points"]


def test_a_body_that_is_declared_too_large_is_refused_before_it_is_sent(service):
    with socket.create_connection((service.base_url.host, service.base_url.port), timeout=60) as connection:
        connection.sendall(b"POST /v1/summarize HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10000001\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_size_limits_hold_for_chunks_uploads_and_archives(serve):
    client = serve(limits=Limits(upload=20_000, text=5_000))
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("chat.txt", TALK * 100)
    assert client.post("/v1/summarize", content=iter([b" " * 3000] * 2), headers=JSON).status_code == 413
    assert client.post("/v1/summarize", files={"file": ("chat.txt", TALK * 100)}).status_code == 413
    assert client.post("/v1/summarize", files={"file": ("call.mp3", b"ID3\4" + bytes(20_000))}).status_code == 413
    assert "5,000 bytes" in client.post("/v1/summarize", files={"file": ("chat.zip", packed.getvalue())}).text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:9", "origin": "http://localhost:9"}, 200),
        ({"host": "[::1]:9"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "localhost.other.example"}, 403),
        ({"host": "192.0.2.1"}, 403),
        ({"origin": "https://other.example"}, 403),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(service, headers, status):
    assert service.post("/v1/summarize", json={"dialogue": TALK}, headers=headers).status_code == status


def test_a_token_guards_all_but_the_page_and_health(serve):
    client = serve(access=Access("sesame", frozenset({"notes.example"})))

    def status(**headers):
        return client.post("/v1/summarize", json={"dialogue": TALK}, headers=headers).status_code

    assert [client.get(path).status_code for path in ("/", "/health", "/metrics")] == [200, 200, 401]
    assert [status(), status(authorization="Bearer wrong")] == [401, 401]
    hosts = ("notes.example", "192.0.2.1:8000", "other.example")
    assert [status(authorization="Bearer sesame", host=host) for host in hosts] == [200, 200, 403]


def test_progress_comes_before_the_result_or_the_failure(service):
    def lines(dialogue):
        reply = service.post("/v1/summarize", json={"dialogue": dialogue}, headers={"accept": "application/x-ndjson"})
        return list(map(json.loads, reply.text.splitlines()))

    *steps, last = lines(TALK)
    assert [step["stage"] for step in steps] == ["Waiting", "Planning"]
    assert last == {"result": service.post("/v1/summarize", json={"dialogue": TALK}).json()}
    assert lines("")[-1]["status"] == 422


def test_a_bug_is_logged_without_the_conversation(serve, caplog):
    class Broken(Summarizer):
        def run(self, plans):
            raise ValueError(plans[0].transcript.dialogue)

    reply = serve(Broken(engine="quote")).post("/v1/summarize", json={"dialogue": TALK})
    assert reply.status_code == 500
    assert "ValueError" in caplog.text
    assert "contracts" not in caplog.text + reply.text


@pytest.mark.parametrize("route", ["summarize", "ask", "check", "read", "render", "rename"])
def test_schemathesis_finds_no_server_error(service, route):
    operation = schemathesis.openapi.from_dict(service.get("/openapi.json").json())[f"/v1/{route}"]["POST"]

    @settings(max_examples=20, suppress_health_check=list(HealthCheck))
    @given(st.one_of(map(operation.as_strategy, schemathesis.GenerationMode)))
    def call(case):
        checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
        case.validate_response(case.call(str(service.base_url)), checks)

    call()


def test_the_command_serves_health_and_metrics():
    arguments = [Path(sys.executable).with_name("gistline"), "serve", "--port", "0", "--engine", "quote", "--redact"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[3].rstrip(".")
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                assert client.get("/health").json()["status"] == "ok"
                assert "XXX" in client.post("/v1/summarize", json={"dialogue": "Ana: I'll mail a@b.example."}).text
                assert 'requests_total{route="/v1/summarize",status="200"} 1.0' in client.get("/metrics").text
        finally:
            server.terminate()


@pytest.mark.parametrize("option", [("--host", "0.0.0.0"), ("--host", ""), ("--allow-host", "notes.example")])
def test_other_addresses_need_a_token(command, monkeypatch, option):
    monkeypatch.delenv("GISTLINE_TOKEN", raising=False)
    status, _, err = command("serve", "--engine", "quote", *option)
    assert (status, "GISTLINE_TOKEN" in err) == (2, True)


def test_a_port_in_use_is_one_line(command, service):
    status, _, err = command("serve", "--engine", "quote", "--port", service.base_url.port)
    assert (status, err.count("\n"), "--port" in err) == (1, 1, True)
