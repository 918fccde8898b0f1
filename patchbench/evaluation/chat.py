"""One call to an OpenAI-compatible endpoint, with a timeout and bounded retries."""

import math
import random
import re
import threading
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from typing import Any

import openai

from patchbench.evaluation.completions import THOUGHTS, read_completion
from patchbench.evaluation.connection import client_for
from patchbench.evaluation.endpoint import Endpoint
from patchbench.evaluation.records import Reply, Settings
from patchbench.evaluation.text import one_line
from patchbench.limits import MODEL_TRIES, MODEL_TRIES_WHEN_TOLD, RETRY_AFTER_SECONDS

ChatMessage = dict[str, Any]
FIRST_PAUSE_SECONDS = 0.5
CONNECT_SECONDS = 10.0
# As OpenAI, vLLM, TGI, llama.cpp, Anthropic, Gemini, xAI and DashScope word it.
TOO_LONG = re.compile(
    r"(?i)context[ _-]?(?:length|window|size|limit)|max(?:imum)?[ _](?:model|prompt)[ _]len"
    r"|too long|too many tokens|max_new_tokens|tokens.{0,40}too large|range of input length"
    r"|(?:input|prompt) token.{0,40}exceed|exceed.{0,40}token limit|reduce the length"
)
# OpenAI refuses, rather than answers, when a model's thinking has used up the reply's room.
OUT_OF_ROOM = re.compile(r"(?i)output limit was reached|could not finish the message")


class EndpointError(Exception):
    """The endpoint gave no reply. The message holds no key."""


class ContextError(EndpointError):
    """The request is longer than the model takes."""


class Stopped(Exception):
    """The run is ending, so no further request is made."""


class Chat:
    """A model at an endpoint.

    Args:
        deadline: A time by `time.time`.
        refused: The fields of a request that the model is known not to take. Those that it turns
            out to refuse are added, so that chats which share the set find each out only once.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        settings: Settings,
        timeout: float,
        deadline: float,
        stop: threading.Event,
        refused: set[str] | None = None,
    ) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._timeout = timeout
        self._deadline = deadline
        self._stop = stop
        self._refused = set() if refused is None else refused

    def ask(
        self, messages: Sequence[ChatMessage], max_tokens: int, tools: Sequence[ChatMessage]
    ) -> Reply:
        without, tries = set(self._refused), 0
        while not self._stop.is_set():
            told = None
            try:
                reply = self._request(messages, max_tokens, tools, without)
            except openai.APIStatusError as error:
                status, problem, said = error.status_code, self._explain(error), str(error.body)
                is_about_the_request = status in (400, 422)
                if is_about_the_request and OUT_OF_ROOM.search(said):
                    return self._answered(Reply("", cut_off=True), without)
                if status == 413 or (is_about_the_request and TOO_LONG.search(said)):
                    raise ContextError(problem) from None
                if is_about_the_request and (fields := _blamed(said, messages) - without):
                    without |= fields
                    continue
                if status < 500 and status not in (408, 409, 429):
                    raise EndpointError(problem) from None
                told = retry_after(error.response.headers)
            except (openai.APIError, ValueError) as error:
                problem = self._explain(error)
            else:
                return self._answered(reply, without)
            tries += 1
            self._pause(problem, tries, told)
        raise Stopped

    def _answered(self, reply: Reply, without: set[str]) -> Reply:
        self._refused |= without  # Only an answer shows that those fields were the trouble.
        return replace(reply, without_temperature="temperature" in without)

    def _pause(self, problem: str, tries: int, told: float | None) -> None:
        """Wait before the next try, or raise EndpointError if there is to be none."""
        pause = FIRST_PAUSE_SECONDS * 2 ** (tries - 1) * random.uniform(0.5, 1)
        if told is not None:
            # A little spread, so that the episodes which were refused together come back apart.
            pause = told * random.uniform(1, 1.2)
            if told > RETRY_AFTER_SECONDS:
                raise EndpointError(f"{problem} (it asks for a wait of {told:.0f} s)")
        allowed = MODEL_TRIES if told is None else MODEL_TRIES_WHEN_TOLD
        if tries >= allowed or time.time() + pause >= self._deadline:
            raise EndpointError(f"{problem} (after try {tries})")
        self._stop.wait(pause)

    def _request(
        self,
        messages: Sequence[ChatMessage],
        length: int,
        tools: Sequence[ChatMessage],
        without: Collection[str],
    ) -> Reply:
        timeout = min(self._timeout, self._deadline - time.time())
        if timeout <= 0:
            raise EndpointError("the time allowed for the run is used up")
        options: dict[str, Any] = {
            "model": self._settings.model,
            "messages": [_stripped(message, without) for message in messages],
            "temperature": self._settings.temperature,
            "timeout": openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            # OpenAI's reasoning models know the limit only by a name that older servers lack.
            "max_completion_tokens" if "max_tokens" in without else "max_tokens": length,
            **({"tools": tools} if tools else {}),
        }
        create = client_for(self._endpoint).chat.completions.with_raw_response.create
        body = create(**_stripped(options, without)).text
        return read_completion(body, self._endpoint.scrub_reply)

    def _explain(self, error: Exception) -> str:
        text = str(error)
        if isinstance(error, openai.APIStatusError):
            said = error.body.get("message") if isinstance(error.body, dict) else None
            text = f"HTTP {error.status_code}: {said or error.body or 'no reason given'}"
        elif isinstance(error, openai.APIConnectionError):
            text = f"no answer from {self._endpoint.public_url}: {error.__cause__ or error}"
        return one_line(self._endpoint.scrub_error(text), 500)


def _blamed(refusal: str, messages: Sequence[ChatMessage]) -> set[str]:
    """The fields that a refusal names, of those that a request can do without."""
    words = set(re.findall(r"\w+", refusal.lower()))
    fields = words & {"temperature"}
    if "max_completion_tokens" in words and "support" in refusal:
        fields.add("max_tokens")
    # Some servers write their thinking in a field that they do not take back.
    parts = [part for message in messages for part in (message, *message.get("tool_calls", ()))]
    return fields | {name for name in words & set(THOUGHTS) if any(name in part for part in parts)}


def _stripped(part: dict[str, Any], without: Collection[str]) -> dict[str, Any]:
    kept = {name: value for name, value in part.items() if name not in without}
    if "tool_calls" in kept:
        kept["tool_calls"] = [_stripped(call, without) for call in kept["tool_calls"]]
    return kept


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The wait that a response asks for, in seconds."""
    for name, scale in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(ValueError):
            if math.isfinite(seconds := float(headers.get(name, "")) * scale) and seconds >= 0:
                return seconds
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(headers.get("retry-after", ""))
        return max(0.0, date.timestamp() - time.time())
    return None
