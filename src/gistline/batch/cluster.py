"""Chunks summarized on a Ray cluster. Only this process reads and writes files, so no shared disk is needed."""

import logging
import os
import pickle
import socket
from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from gistline.batch.work import Chunk, Results, summarized
from gistline.errors import GistlineError, UsageError, require_extra
from gistline.summarizer import Summarizer
from gistline.version import __version__

# A dataset's input is held in memory, so a job is a series of datasets. Each loads the models anew.
_CHUNKS_FOR_EACH_WORKER = 64


class _Worker:
    def __init__(self, make_summarizer: Callable[[], Summarizer], version: str) -> None:
        self._make_summarizer, self._version = make_summarizer, version

    @cached_property
    def _summarizer(self) -> Summarizer:
        if self._version != __version__:
            raise UsageError(f"A worker has gistline {__version__}. Install {self._version} on every node.")
        return self._make_summarizer()

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[bytes]]:
        return {"item": [pickle.dumps(self._answer(pickle.loads(chunk))) for chunk in batch["item"]]}

    def _answer(self, chunk: Chunk) -> Results | GistlineError:
        try:
            return summarized(chunk, self._summarizer)
        except GistlineError as error:  # raised, it would come back as pages of traceback
            return error


def run_on_ray(
    address: str, make_summarizer: Callable[[], Summarizer], chunks: Iterator[Chunk]
) -> Generator[Results, None, None]:
    ray = _connected(address)
    packed = map(pickle.dumps, chunks)
    try:
        waiting = list(islice(packed, _workers(ray) * _CHUNKS_FOR_EACH_WORKER))
        while waiting:
            workers = min(_workers(ray), len(waiting))
            answers = ray.data.from_items(waiting, override_num_blocks=len(waiting)).map_batches(
                _Worker,
                fn_constructor_args=(make_summarizer, __version__),
                batch_size=None,
                compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=workers, max_size=workers),
                num_cpus=1,
            )
            waiting = []
            for row in answers.iter_rows():
                if isinstance(answer := pickle.loads(row["item"]), GistlineError):
                    raise answer
                yield answer
                waiting += islice(packed, 1)  # the next dataset is read while the workers are busy
    except ray.exceptions.RayError as error:
        raise GistlineError(
            f"The Ray cluster failed ({type(error).__name__}). Check that every node has gistline and enough memory."
        ) from None
    finally:
        ray.shutdown()


def check_address(address: str) -> None:
    """Ray itself would try for minutes, or start a cluster of its own."""
    require_extra("ray", "ray", "pandas")
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise UsageError(f"{address!r} is not a Ray cluster's address. Give HOST:PORT of its head node, or auto.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except OSError as error:
        raise GistlineError(f"No Ray cluster answers at {address} ({error}). Start it with `ray start`.") from None


def _connected(address: str) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # Ray's core logs an error about Ray Data's own actors
    import ray
    import ray.data

    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:  # no cluster, another version of Ray, or a wrong token: they share no class
        raise GistlineError(f"Cannot join the Ray cluster at {address}: {error}") from None
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    ray.data.DataContext.get_current().enable_progress_bars = False
    return ray


def _workers(ray: Any) -> int:
    return max(1, int(ray.cluster_resources().get("CPU", 0)))
