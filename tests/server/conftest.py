import socket
from contextlib import ExitStack, contextmanager
from threading import Thread

import httpx
import pytest
import uvicorn

from gistline import Summarizer
from gistline.server.access import Access
from gistline.server.app import create_app
from gistline.server.limits import Limits


@contextmanager
def serving(summarizer, access=None, limits=None):
    app = create_app(summarizer, access or Access(), limits or Limits())
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=120, trust_env=False, verify=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session")
def quoting():
    return Summarizer(engine="quote")


@pytest.fixture(scope="module")
def service(quoting):
    """A client of a real server on loopback."""
    with serving(quoting) as client:
        yield client


@pytest.fixture
def serve(quoting):
    """Starts a server with settings of its own."""
    with ExitStack() as servers:
        yield lambda summarizer=quoting, **settings: servers.enter_context(serving(summarizer, **settings))
