"""Chat completions over HTTP: waiting, trying again, and telling a bad moment from a wrong setting.

A server's own error text is never passed on, because it may repeat the key or the conversation.
"""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, TypeVar

import httpx2

from gistline.engines.remote.completion import Completion, Failure, Fault, error_fields, model_names, read_completion
from gistline.engines.remote.prompts import Messages, text_of
from gistline.engines.remote.settings import KEY, Settings
from gistline.engines.remote.tokens import REPLY_TOKENS, fills_a_context, is_too_few
from gistline.errors import ModelError, UsageError, some_of

T = TypeVar("T")

FIRST_PAUSE = 0.5  # seconds; it doubles with each try
LONGEST_PAUSE = 120
GIVE_UP = 8  # requests in a row that failed all their tries

_OPTIONS = {"max_tokens": REPLY_TOKENS, "temperature": 0, "logprobs": True}
_TRIES = {Fault.BUSY: 6, Fault.BROKEN: 4, Fault.UNREACHABLE: 3, Fault.TIME_OUT: 2}
OUTAGES = frozenset(_TRIES)
_INVALID = (400, 422)
_MAX_REPLY = 16 * 2**20  # bytes
_TOO_LONG = re.compile(r"context|too (?:long|large|many tokens)|max_model_len|max_new_tokens")
_NO_MODEL = re.compile(r"(?:invalid|unknown|valid|no such)[ _]model|model.{0,80}(?:not[ _]found|not exist)")
_NO_SYSTEM = re.compile(r"\b(?:system|roles?)\b")
_BAD_KEY = re.compile(r"api[ _]key")


@dataclass
class Server:
    """What has been learnt about the server, and is kept from one conversation to the next."""

    settings: Settings
    model: str | None
    options: dict[str, int] = field(default_factory=_OPTIONS.copy)  # those that it has not refused
    takes_system: bool = True
    busy_until: float = 0.0  # on the monotonic clock


class _Response(NamedTuple):
    status: int
    body: bytes
    retry_after: str


class Client:
    """The connections for one group of conversations."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._settings = settings = server.settings
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._failures: list[Failure] = []  # since the last reply
        self.http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {settings.key}"} if settings.key else {},
            # With a transport of its own, a client takes no proxy from the environment.
            transport=httpx2.AsyncHTTPTransport() if settings.is_local else None,
            timeout=httpx2.Timeout(None, connect=10),
        )

    async def choose_model(self) -> None:
        """A server with one model needs no name."""
        if not self._server.model:
            names = await self._patiently(self._models)
            if len(names) != 1:
                raise UsageError(f"Name the server's model with --model.{_choices(names)}")
            self._server.model = names[0]

    async def complete(self, prompt: Messages) -> Completion:
        """Raises Failure if this prompt gets no whole reply, and ModelError if no prompt would."""
        async with self._slots:
            if len(self._failures) >= GIVE_UP:
                raise Failure(self._failures[-1].fault)
            try:
                completion = await self._patiently(lambda: self._complete(prompt))
            except Failure as failure:
                self._failures = [*self._failures, failure] if failure.fault in OUTAGES else []
                raise
            self._failures = []
            return completion

    async def _patiently(self, request: Callable[[], Awaitable[T]]) -> T:
        tries = 0
        while True:
            tries += 1
            while (pause := self._server.busy_until - time.monotonic()) > 0:
                if pause > LONGEST_PAUSE:
                    raise Failure(Fault.BUSY)
                await asyncio.sleep(pause)
            try:
                return await request()
            except Failure as failure:
                if tries >= _TRIES.get(failure.fault, 1):
                    raise
            await asyncio.sleep(FIRST_PAUSE * 2 ** (tries - 1))

    async def _complete(self, prompt: Messages) -> Completion:
        completion = await self._negotiate(prompt)
        if completion.is_cut_off and completion.has_reasoning:
            self._server.options = {}  # thinking needs room, and goes round in circles at temperature 0
            completion = await self._negotiate(prompt)
        if await self._was_cut(prompt, completion.prompt_tokens):
            raise Failure(Fault.TOO_LONG)
        return completion

    async def _was_cut(self, prompt: Messages, counted: int) -> bool:
        if fills_a_context(counted):  # by chance, if a longer prompt then counts more
            longer = [*prompt[:-1], {"role": "user", "content": f"{prompt[-1]['content']} Be brief."}]
            if (await self._negotiate(longer)).prompt_tokens <= counted:
                return True
        return is_too_few(text_of(prompt), counted)

    async def _negotiate(self, prompt: Messages, bare: bool = False) -> Completion:
        """Leaves out whatever the server objects to, and all options if it does not say what."""
        server = self._server
        options = {} if bare else server.options
        has_system = server.takes_system
        messages = prompt if has_system else _without_system(prompt)
        response = await self._send("chat/completions", {"model": server.model, "messages": messages, **options})
        if response.status == 200:
            return read_completion(response.body)
        status, said = response.status, error_fields(response.body)
        if status in (404, 405) or (status == 400 and _NO_MODEL.search(said)):
            raise await self._not_found()
        if status == 413 or (status in _INVALID and _TOO_LONG.search(said)):
            raise Failure(Fault.TOO_LONG)
        if status != 429 and (refused := [name for name in options if name in said]):
            server.options = {name: value for name, value in server.options.items() if name not in refused}
        elif status in _INVALID and has_system and _NO_SYSTEM.search(said):
            server.takes_system = False
        elif status in _INVALID and options and not _BAD_KEY.search(said):
            bare = True
        else:
            raise self._refusal(response)
        return await self._negotiate(prompt, bare)

    async def _models(self) -> list[str]:
        response = await self._send("models")
        if response.status in (200, 404, 405):
            return model_names(response.body)
        raise self._refusal(response)

    async def _not_found(self) -> ModelError:
        shown, model = self._settings.shown, self._server.model
        with suppress(Failure):
            if (names := await self._models()) and model not in names:
                return ModelError(f"{shown} has no model {model!r}. Give another --model.{_choices(names)}")
        return ModelError(f"{shown} has no chat completions for {model!r}. Check --model, and the URL's path (/v1).")

    async def _send(self, endpoint: str, payload: dict[str, Any] | None = None) -> _Response:
        url, body = self._settings.endpoint(endpoint), bytearray()
        try:
            async with (
                asyncio.timeout(self._settings.timeout),
                self.http.stream("POST" if payload else "GET", url, json=payload) as response,
            ):
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _MAX_REPLY:
                        raise Failure(Fault.MALFORMED)
        except TimeoutError:
            raise Failure(Fault.TIME_OUT) from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            if "certificate" in str(error).lower():
                raise ModelError(
                    f"The certificate of {self._settings.shown} is not trusted. Set SSL_CERT_FILE to its authority's."
                ) from None
            raise Failure(Fault.UNREACHABLE) from None
        except httpx2.RequestError:
            raise Failure(Fault.BROKEN) from None
        return _Response(response.status_code, bytes(body), response.headers.get("Retry-After", ""))

    def _refusal(self, response: _Response) -> Exception:
        status, said, shown = response.status, error_fields(response.body), self._settings.shown
        if 300 <= status < 400:
            return ModelError(f"{shown} redirects elsewhere, and conversations do not follow. Give the final URL.")
        if status in (401, 403) or (status == 400 and _BAD_KEY.search(said)):
            fault = "rejected the key" if self._settings.key else "wants a key"
            return ModelError(f"{shown} {fault} (HTTP {status}). Set {KEY} to one that may use this model.")
        if status == 402 or "insufficient_quota" in said:
            return ModelError(f"The account at {shown} has no credit left. Add some, or use another engine.")
        if status in (429, 503):
            until = time.monotonic() + _seconds(response.retry_after)
            self._server.busy_until = max(self._server.busy_until, until)
            return Failure(Fault.BUSY)
        return Failure(Fault.BROKEN if status >= 500 or status == 408 else Fault.REFUSED)


def _without_system(prompt: Messages) -> Messages:
    """For chat templates that have no system role."""
    return [{"role": "user", "content": text_of(prompt[:2])}, *prompt[2:]]


def _seconds(retry_after: str) -> float:
    """The header holds seconds, or a date."""
    if re.fullmatch(r"\d{1,9}(?:\.\d+)?", retry_after):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0


def _choices(names: list[str]) -> str:
    return f" It has {some_of(names)}." if names else ""
