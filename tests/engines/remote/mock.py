"""A chat completions server on loopback, which answers as a test tells it to."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def lines(self):
        """Those of the conversation, as the model reads them."""
        passage = self.prompt.partition("Conversation:\n")[2].rpartition("\n\n")[0]
        return [line for line in passage.splitlines() if not line.startswith("##")]

    def number_of(self, words):
        return next(re.match(r"\[\d+\]", line)[0] for line in self.lines if words in line)


@dataclass
class Response:
    body: object = b""  # bytes, or something to be sent as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG, HANG_UP = object(), object()


def completion(content, finish="stop", prompt_tokens=None, logprobs=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish, "logprobs": logprobs}
    return Response({"choices": [choice], "usage": prompt_tokens and {"prompt_tokens": prompt_tokens}})


def error(status, message="", **headers):
    return Response({"error": {"message": message}}, status, headers)


class Mock(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.models = ["tiny"]
        self.requests = []
        self.closing = threading.Event()
        self.answer = None  # from a Request to a Response, or to the text of a completion
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def answers(self, *answers):
        """One for each request, and the last one ever after."""
        self.answer = lambda request: answers[min(len(self.requests), len(answers)) - 1]

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(Response({"data": [{"id": name} for name in self.server.models]}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, dict(self.headers), body)
        self.server.requests.append(request)
        answer = self.server.answer(request)
        if answer is HANG:
            self.server.closing.wait()
        elif answer is not HANG_UP:
            self._send(completion(answer) if isinstance(answer, str) else answer)

    def _send(self, response):
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {**response.headers, "Content-Length": len(body)}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
