"""One call to an OpenAI-compatible endpoint, with a timeout and bounded retries."""

import json
import math
import random
import re
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from patchbench.evaluation.endpoint import Endpoint
from patchbench.evaluation.records import Call, Reply, Settings
from patchbench.evaluation.text import one_line
from patchbench.limits import MODEL_TRIES, MODEL_TRIES_WHEN_TOLD, RETRY_AFTER_SECONDS

ChatMessage = dict[str, Any]
FIRST_PAUSE_SECONDS = 0.5
CONNECT_SECONDS = 10.0
# As OpenAI, vLLM, TGI, llama.cpp and Anthropic word it.
TOO_LONG = re.compile(
    r"(?i)context[ _-]?(?:length|window|size)|max(?:imum)?[ _]model[ _]len|too long"
    r"|too many tokens|max_new_tokens|tokens.{0,40}too large"
)


class EndpointError(Exception):
    """The endpoint gave no reply. The message holds no key."""


class ContextError(EndpointError):
    """The request is longer than the model takes."""


class Stopped(Exception):
    """The run is ending, so no further request is made."""


@lru_cache(maxsize=4)
def _client(endpoint: Endpoint) -> openai.OpenAI:
    parts = urlsplit(endpoint.url)
    return openai.OpenAI(
        base_url=parts._replace(query="", fragment="").geturl(),
        default_query=dict(parse_qsl(parts.query)),
        api_key=endpoint.key,
        max_retries=0,  # The client's own retries heed neither a deadline nor an interrupt.
    )


class Chat:
    """A model at an endpoint. `deadline` is a time by `time.time`."""

    def __init__(
        self,
        endpoint: Endpoint,
        settings: Settings,
        timeout: float,
        deadline: float,
        stop: threading.Event,
    ) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._timeout = timeout
        self._deadline = deadline
        self._stop = stop
        self._length_field = "max_tokens"

    def ask(
        self, messages: Sequence[ChatMessage], max_tokens: int, tools: Sequence[ChatMessage]
    ) -> Reply:
        for tries in count(1):
            if self._stop.is_set():
                raise Stopped
            told = None
            try:
                return self._request(messages, max_tokens, tools)
            except openai.APIStatusError as error:
                status, problem = error.status_code, self._explain(error)
                if "max_completion_tokens" in problem and self._renames_length(problem):
                    continue
                if status == 413 or (status in (400, 422) and TOO_LONG.search(problem)):
                    raise ContextError(problem) from None
                if status < 500 and status not in (408, 409, 429):
                    raise EndpointError(problem) from None
                told = retry_after(error.response.headers)
            except (openai.APIError, ValueError) as error:
                problem = self._explain(error)
            pause = FIRST_PAUSE_SECONDS * 2 ** (tries - 1) * random.uniform(0.5, 1)
            if told is not None:
                # A little spread, so that the episodes which were refused together come back apart.
                pause = told * random.uniform(1, 1.2)
                if told > RETRY_AFTER_SECONDS:
                    raise EndpointError(f"{problem} (it asks for a wait of {told:.0f} s)")
            allowed = MODEL_TRIES if told is None else MODEL_TRIES_WHEN_TOLD
            if tries >= allowed or time.time() + pause >= self._deadline:
                break
            self._stop.wait(pause)
        raise EndpointError(f"{problem} (after try {tries})")

    def _renames_length(self, problem: str) -> bool:
        """OpenAI's reasoning models know the limit only by a name that older servers lack."""
        if self._length_field != "max_tokens" or "support" not in problem:
            return False
        self._length_field = "max_completion_tokens"
        return True

    def _request(
        self, messages: Sequence[ChatMessage], length: int, tools: Sequence[ChatMessage]
    ) -> Reply:
        timeout = min(self._timeout, self._deadline - time.time())
        if timeout <= 0:
            raise EndpointError("the time allowed for the run is used up")
        options: dict[str, Any] = {
            "model": self._settings.model,
            "messages": messages,
            "temperature": self._settings.temperature,
            "timeout": openai.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
            self._length_field: length,
            **({"tools": tools} if tools else {}),
        }
        # Read raw, since servers that are only nearly compatible leave out or reshape fields.
        body = _client(self._endpoint).chat.completions.with_raw_response.create(**options).text
        try:
            return self._reply(json.loads(body))
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            raise ValueError(f"the answer is not a chat completion: {body}") from None

    def _reply(self, body: Any) -> Reply:
        choice, usage = body["choices"][0], body.get("usage") or {}
        if choice.get("finish_reason") in ("error", "abort"):
            raise ValueError("the endpoint broke off")
        message = choice["message"]
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part.get("text", "") for part in content)
        calls = (
            Call(
                self._text(call.get("id") or f"call{number:05}"),
                self._text(call["function"]["name"]),
                self._text(call["function"].get("arguments") or "{}"),
            )
            for number, call in enumerate(message.get("tool_calls") or ())
        )
        prompt, completion = (usage.get(f"{side}_tokens") for side in ("prompt", "completion"))
        return Reply(
            self._text(content),
            tuple(calls),
            self._text(message.get("reasoning_content") or message.get("reasoning") or ""),
            choice.get("finish_reason") == "length",
            None if prompt is None else int(prompt),
            None if completion is None else int(completion),
        )

    def _text(self, value: object) -> str:
        text = value if isinstance(value, str) else json.dumps(value)
        # Half of a surrogate pair could not be sent back in the next request.
        return self._endpoint.scrub_reply(text.encode(errors="replace").decode())

    def _explain(self, error: Exception) -> str:
        text = str(error)
        if isinstance(error, openai.APIStatusError):
            said = error.body.get("message") if isinstance(error.body, dict) else None
            text = f"HTTP {error.status_code}: {said or error.body or 'no reason given'}"
        elif isinstance(error, openai.APIConnectionError):
            text = f"no answer from {self._endpoint.public_url}: {error.__cause__ or error}"
        return one_line(self._endpoint.scrub_error(text), 500)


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
