"""The client of a PatchBench server."""

import asyncio
import os
import random
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from openenv.core.client_types import StepResult
from openenv.core.env_client import EnvClient
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State

from patchbench.errors import (
    EpisodeError,
    InputError,
    NotFoundError,
    PatchBenchError,
    UnmetNeedError,
)
from patchbench.models import PatchBenchAction, PatchBenchObservation, PatchBenchState

LOCAL_SERVER = "http://127.0.0.1:7860"
LOST = "the connection has closed, and its episode went with it; reset to start another"


# Each is what PatchBenchEnv would raise, and also the RuntimeError that OpenEnv's clients raise.
class ServerError(PatchBenchError, RuntimeError):
    """The server refused a message."""


class RefusedInputError(ServerError, InputError):
    """The server found an argument or an action malformed."""


class UnknownNameError(ServerError, NotFoundError):
    """The server has no such task or split."""


class LostEpisodeError(EpisodeError, ConnectionError):
    """The connection that held the episode is gone."""


_ERRORS = {
    404: UnknownNameError,
    409: EpisodeError,
    413: RefusedInputError,
    422: RefusedInputError,
    424: UnmetNeedError,
}


class PatchBenchClient(EnvClient):  # type: ignore[misc]
    """One episode at a time, over a WebSocket.

    Use it in `with` and its methods block; use it in `async with` and they are awaited. Threads or
    tasks that share a client take turns. While the server is busy, a call waits and tries again.

    Args:
        base_url: The server; by default the one that `patchbench serve` starts.
        api_key: The server's key; by default `PATCHBENCH_API_KEY`.
        message_timeout_s: How long to wait for an answer, queueing included.
        **options: As for OpenEnv's `EnvClient`.
    """

    def __init__(
        self,
        base_url: str | None = None,
        *,
        api_key: str | None = None,
        message_timeout_s: float = 300.0,
        **options: Any,
    ) -> None:
        headers = dict(options.pop("headers", None) or {})
        if api_key is None and not any(name.lower() == "authorization" for name in headers):
            api_key = os.environ.get("PATCHBENCH_API_KEY")
        if api_key:
            headers["Authorization"] = f"Bearer {api_key.strip()}"
        if base_url is None and options.get("provider") is None:
            base_url = LOCAL_SERVER
        super().__init__(base_url, message_timeout_s=message_timeout_s, headers=headers, **options)
        self._blocking = super().sync()  # Made now, so that racing threads cannot each make one.
        self._episode_socket: Any = None
        self._turns: tuple[asyncio.AbstractEventLoop, asyncio.Lock] | None = None

    def _step_payload(self, action: PatchBenchAction | Mapping[str, Any]) -> dict[str, Any]:
        if isinstance(action, PatchBenchAction):
            return dict(action.model_dump(exclude_defaults=True))
        if isinstance(action, Mapping):
            return dict(action)
        raise InputError(f"step takes a PatchBenchAction, not {type(action).__name__}")

    def _parse_result(self, payload: dict[str, Any]) -> StepResult:
        observation = PatchBenchObservation.model_validate(payload["observation"])
        return StepResult(observation, observation.reward, observation.done)

    def _parse_state(self, payload: dict[str, Any]) -> PatchBenchState:
        state: PatchBenchState = PatchBenchState.model_validate(payload)
        return state

    async def _reset_async(self, **arguments: Any) -> StepResult:
        for name in ("seed", "index"):  # Trainers take these from NumPy arrays.
            value = arguments.get(name)
            if value is not None and not isinstance(value, int) and hasattr(value, "__index__"):
                arguments[name] = int(value)
        return await super()._reset_async(**arguments)

    async def _step_async(
        self, action: PatchBenchAction | Mapping[str, Any], timeout_s: float | None = None, **_: Any
    ) -> StepResult:
        # OpenEnv's own drops `timeout_s`.
        limit = {} if timeout_s is None else {"timeout_s": timeout_s}
        return await super()._step_async(self._step_payload(action) | limit)

    async def _send_and_receive(self, message: dict[str, Any]) -> dict[str, Any]:
        loop = asyncio.get_running_loop()
        if self._turns is None or self._turns[0] is not loop:
            self._turns = loop, asyncio.Lock()
        async with self._turns[1]:
            deadline = time.monotonic() + self._message_timeout
            while (reply := await self._exchange(message))["type"] == "error":
                problem = reply["data"]
                if "retry_after" not in problem or time.monotonic() > deadline:
                    raise _ERRORS.get(problem.get("status"), ServerError)(problem["message"])
                await asyncio.sleep(problem["retry_after"] * random.SystemRandom().uniform(1, 2))
            if message["type"] == "reset":
                self._episode_socket = self._ws
            return reply

    async def _exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        # OpenEnv would reconnect here, and carry on in an environment that was never reset.
        if message["type"] != "reset" and self._episode_socket and not self._holds_episode():
            raise LostEpisodeError(LOST)
        try:
            # A server with no room says so and closes, so a failed send may still have an answer.
            with suppress(ConnectionClosed):
                await self._send(message)
            return dict(await self._receive())
        except ConnectionClosed as error:
            raise LostEpisodeError(LOST) from error

    def _holds_episode(self) -> bool:
        return (
            self._ws is self._episode_socket
            and self._ws.state is State.OPEN
            and self._ws_loop is asyncio.get_running_loop()
        )

    def _dispatch(self, call: Callable[[], Any]) -> Any:
        # With its loop stopped by `close`, OpenEnv would hand a blocking caller a coroutine.
        if self._execution_mode == "sync" and not self._on_own_thread():
            return self._run_sync(call)
        return super()._dispatch(call)

    def _on_own_thread(self) -> bool:
        return threading.current_thread() is self._blocking._loop_thread

    def close(self) -> Any:
        """Close the connection and, after blocking use, the thread that served it."""
        if self._execution_mode == "sync" and not self._on_own_thread():
            return self._blocking.close()
        return super().close()

    def __exit__(self, *_: object) -> None:
        self.close()
