import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

import httpx
import pytest

from gistline import Summarizer
from gistline.errors import InputError
from gistline.server.limits import Limits

CHAT = "Ana: Can you send the contracts?\nRaj: Yes, I'll send them on Friday.\n"


class Gated(Summarizer):
    """Records its batches, and holds up the conversation called "slow" until it is let go."""

    def __init__(self):
        super().__init__(engine="quote")
        self.batches, self.entered, self.go = [], Event(), Event()

    def run(self, plans):
        self.batches.append(ids := sorted(plan.transcript.dialogue.id for plan in plans))
        if "slow" in ids:
            self.entered.set()
            self.go.wait(60)
        if "bad" in ids:
            raise InputError("It is bad.")
        return super().run(plans)


class Rig:
    def __init__(self, serve, threads):
        self.summarizer, self.threads = Gated(), threads
        self.client = serve(self.summarizer, limits=Limits(waiting=3))

    def post(self, id, dialogue=CHAT, timeout=60, **fields):
        return self.client.post("/v1/summarize", json={"id": id, "dialogue": dialogue, **fields}, timeout=timeout)

    def start(self, *arguments, **fields):
        return self.threads.submit(self.post, *arguments, **fields)

    def block(self, dialogue=CHAT):
        slow = self.start("slow", dialogue)
        assert self.summarizer.entered.wait(60)
        return slow

    def await_metric(self, line):
        deadline = time.monotonic() + 60
        while line not in self.client.get("/metrics").text:
            assert time.monotonic() < deadline, line
            time.sleep(0.01)


@pytest.fixture
def rig(serve):
    with ThreadPoolExecutor(8) as threads:
        yield (rig := Rig(serve, threads))
        rig.summarizer.go.set()


def test_those_who_wait_share_a_batch_and_one_more_gets_429(rig):
    rig.block()
    waiting = {kind: rig.start(kind, kind=kind) for kind in ("chat", "meeting", "support")}
    rig.await_metric('gistline_waiting{lane="short"} 3')
    refused = rig.post("extra")
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "5")
    rig.summarizer.go.set()
    for kind, reply in waiting.items():
        assert (reply.result().json()["id"], reply.result().json()["kind"]) == (kind, kind)
    assert rig.summarizer.batches == [["slow"], list(waiting)]


def test_a_chat_does_not_wait_behind_a_meeting(rig):
    meeting = rig.block(CHAT * 150)
    assert rig.post("chat").status_code == 200
    assert not meeting.done()


def test_a_failure_stays_with_its_request(rig):
    rig.block()
    waiting = [rig.start("bad"), rig.start("good")]
    rig.await_metric('gistline_waiting{lane="short"} 2')
    rig.summarizer.go.set()
    assert [reply.result().status_code for reply in waiting] == [422, 200]


def test_nothing_is_written_for_a_client_that_left(rig):
    rig.block()
    with pytest.raises(httpx.ReadTimeout):
        rig.post("impatient", timeout=httpx.Timeout(60, read=0.2))
    rig.await_metric('status="499"')
    rig.summarizer.go.set()
    rig.post("next")
    assert rig.summarizer.batches == [["slow"], ["next"]]


def test_bodies_held_in_memory_are_bounded(serve):
    summarizer = Gated()
    client = serve(summarizer, limits=Limits(upload=1000, text=1000))
    body = {"id": "slow", "dialogue": CHAT * 12}
    with ThreadPoolExecutor(5) as threads:
        replies = [threads.submit(client.post, "/v1/summarize", json=body) for _ in range(5)]
        first = next(as_completed(replies)).result()
        summarizer.go.set()
    assert first.status_code == 429
    assert client.post("/v1/summarize", json=body).status_code == 200
