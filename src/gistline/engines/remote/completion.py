"""The JSON that servers send, and the ways in which a request fails."""

import json
import re
from dataclasses import dataclass
from enum import Enum
from itertools import accumulate
from typing import Any

from gistline.runtime.model import Reply

_THINKING = r"(?:think|thinking|thought|reasoning)"
# Some chat templates open the tag themselves, so a reply may only close it.
_THOUGHT = re.compile(rf"(?is).*(?:</{_THINKING}>|\[/think\]|<\|channel\|>final<\|message\|>)")
_UNFINISHED_THOUGHT = re.compile(rf"(?is)(?:<{_THINKING}>|\[think\]|<\|channel\|>analysis).*")
_GREATEST_DOUBT = 10.0  # some servers write -9999 for an unlikely token
_MISSHAPEN = (ValueError, OverflowError, LookupError, TypeError, AttributeError, RecursionError)


class Fault(Enum):
    """Each ends the sentence "The server ..."."""

    UNREACHABLE = "could not be reached"
    TIME_OUT = "timed out"
    BUSY = "stayed busy"
    BROKEN = "had an error"
    REFUSED = "refused the request"
    TOO_LONG = "has too small a context"
    CUT_OFF = "cut its reply off"
    EMPTY = "gave an empty reply"
    MALFORMED = "gave an unusable reply"
    WRONG_LANGUAGE = "replied in the wrong language"


class Failure(Exception):
    """One request came to nothing. Others may not."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.value)
        self.fault = fault


@dataclass(frozen=True)
class Completion:
    text: str  # without reasoning
    is_cut_off: bool
    has_reasoning: bool
    prompt_tokens: int  # 0 if the server does not say
    tokens: Reply  # the same

    def doubts_in(self, sentence: str) -> list[float]:
        return self.tokens.doubts_in(sentence) if sentence in self.tokens.text else []


def read_completion(body: bytes) -> Completion:
    try:
        reply = json.loads(body.decode("utf-8-sig", "replace"))
        choice = reply["choices"][0]
        message, usage = choice["message"], reply.get("usage") or {}
        written = _text(message.get("content") or "")
        thought = _THOUGHT.match(written)
        text = _UNFINISHED_THOUGHT.sub("", written[thought.end() :] if thought else written)
        apart = message.get("reasoning_content") or message.get("reasoning")
        is_cut_off = choice.get("finish_reason") in ("length", "content_filter")
        # Tokens that ran out before any text came went on hidden reasoning.
        has_reasoning = bool(apart) or text != written or (is_cut_off and not text.strip())
        counted = int(usage.get("prompt_tokens") or 0)
        return Completion(text.strip(), is_cut_off, has_reasoning, counted, _tokens(choice))
    except _MISSHAPEN:
        raise Failure(Fault.MALFORMED) from None


def error_fields(body: bytes) -> str:
    """The start of an error's code and message, in lower case. Further on, it may repeat the request."""
    try:
        reply = json.loads(body)
        error = (reply.get("error") or reply) if isinstance(reply, dict) else reply[0]["error"]
        parts = [error] if isinstance(error, str) else [error.get(name) for name in ("code", "message", "detail")]
        return " ".join(part[:160] for part in parts if isinstance(part, str)).lower()
    except _MISSHAPEN:
        return ""


def model_names(body: bytes) -> list[str]:
    try:
        return [str(model["id"]) for model in json.loads(body)["data"]]
    except _MISSHAPEN:
        return []


def _tokens(choice: Any) -> Reply:
    try:
        tokens = choice["logprobs"]["content"]
        texts = [token["token"] for token in tokens]
        doubts = [min(-float(token["logprob"]), _GREATEST_DOUBT) for token in tokens]
        return Reply("".join(texts), list(zip(accumulate(map(len, texts)), doubts, strict=True)))
    except _MISSHAPEN:
        return Reply("", ())


def _text(content: Any) -> str:
    """Content is text, or a list of typed parts."""
    text = content if isinstance(content, str) else "".join(p["text"] for p in content if p["type"] == "text")
    return text.encode("utf-8", "ignore").decode()  # JSON can spell half a character
