"""What the timing benchmarks share."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple, TypeVar

from gistline import Dialogue

GISTLINE = Path(sys.executable).with_name("gistline")
EXAMPLES = Path(__file__).parent.parent / "examples"
Result = TypeVar("Result")


class Finished(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak
    output: bytes


def as_text(dialogue: Dialogue) -> str:
    return "\n".join(f"{turn.speaker}: {turn.text}" for turn in dialogue.turns)


def timed(work: Callable[..., Result], *arguments: object) -> tuple[float, Result]:
    began = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - began, result


def process(*command: str | Path, **environment: str) -> Finished:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Finished(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


@contextmanager
def serving(*options: str) -> Iterator[str]:
    """The address of a `gistline serve` of our own."""
    with subprocess.Popen([GISTLINE, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line for line in server.stderr if "http://" in line).split("//")[1].split()[0].rstrip(".")
        finally:
            server.terminate()


def call(address: str, path: str, body: dict[str, object] | None = None) -> tuple[int, bytes]:
    connection = HTTPConnection(address)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), {"Content-Type": "application/json"})
    with connection.getresponse() as response:
        reply = response.status, response.read()
    connection.close()
    return reply
