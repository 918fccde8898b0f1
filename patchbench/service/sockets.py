"""OpenEnv's WebSocket protocol, where no message, however wrong, ends the connection."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from fastapi import FastAPI, WebSocket, WebSocketDisconnect

from patchbench.errors import InputError, PatchBenchError
from patchbench.limits import BODY_BYTES, ID_CHARS, SOCKET_BACKLOG
from patchbench.service import mcp
from patchbench.service.commands import Departure
from patchbench.service.host import Host
from patchbench.service.problems import RETRY_SECONDS, NotJSONError, TooLargeError, status_of
from patchbench.service.slot import EpisodeSlot
from patchbench.service.wire import Message, Reset, dump, envelope, parse_json, parse_step, validate

CODES = dict.fromkeys((404, 409, 424), "EXECUTION_ERROR") | {503: "CAPACITY_REACHED"}


class SocketMessage(Message):
    type: str
    data: dict[str, Any] | None = None


class UnknownTypeError(InputError):
    """A frame's `type` is none of the protocol's."""


class ClosedError(Exception):
    """The client has said `close`."""


class Inbox:
    """A socket's messages in order. It can be read ahead, to notice that the client has left."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._unread: deque[bytes] = deque()
        self.is_open = True

    async def _read(self) -> None:
        event = await self._socket.receive()
        self.is_open = event["type"] == "websocket.receive"
        self._unread.append(event.get("bytes") or (event.get("text") or "").encode())

    async def next(self) -> bytes | None:
        if self.is_open and not self._unread:
            await self._read()
        return self._unread.popleft() if self.is_open else None

    async def departure(self) -> None:
        while self.is_open:
            # With the backlog full, the command's own time limit is left to end it.
            await (self._read() if len(self._unread) < SOCKET_BACKLOG else asyncio.Future())


def _error(error: Exception) -> str:
    status = status_of(error)
    code = CODES.get(status, "VALIDATION_ERROR")
    if isinstance(error, NotJSONError | UnknownTypeError):
        code = "INVALID_JSON" if isinstance(error, NotJSONError) else "UNKNOWN_TYPE"
    data = {"message": str(error), "code": code, "status": status}
    if status == 503:
        data["retry_after"] = RETRY_SECONDS
    return dump({"type": "error", "data": data})


async def _answer(host: Host, slot: EpisodeSlot, message: Any, departure: Departure) -> str:
    frame = validate(SocketMessage, message, "message")
    data = frame.data or {}
    match frame.type:
        case "step" if "type" in data:
            result = await mcp.answer_step(host, slot, data, departure)
            return dump({"type": "observation", "data": result})
        case "step":
            step = parse_step(data, {})
            if step.episode_id not in (None, slot.started and slot.env.episode.id):
                raise InputError("episode_id: a WebSocket plays only its own episode; leave it out")
            return f'{{"type":"observation","data":{await host.step(slot, step, departure)}}}'
        case "reset":
            observation = await host.reset(slot, validate(Reset, data))
            return dump({"type": "observation", "data": envelope(observation)})
        case "state":
            return dump({"type": "state", "data": slot.env.state.model_dump()})
        case "mcp":
            return dump({"type": "mcp", "data": await mcp.answer(host, slot, data, departure)})
        case "close":
            raise ClosedError
    raise UnknownTypeError(
        f"type: {frame.type[:ID_CHARS]!r} is not one of reset, step, state, mcp and close"
    )


async def _answer_mcp(
    host: Host, slot: EpisodeSlot, message: Any, departure: Departure
) -> str | None:
    reply = await mcp.answer(host, slot, message, departure)
    return None if reply is None else dump(reply)


async def _converse(
    host: Host,
    socket: WebSocket,
    answer: Callable[[Host, EpisodeSlot, Any, Departure], Awaitable[str | None]],
    refuse: Callable[[Exception], str],
) -> None:
    inbox = Inbox(socket)

    async def reply_to(slot: EpisodeSlot, raw: bytes) -> str | None:
        try:
            if len(raw) > BODY_BYTES:
                raise TooLargeError
            return await answer(host, slot, parse_json(raw), inbox.departure)
        except PatchBenchError as error:
            return refuse(error)

    offered = socket.scope.get("subprotocols", ())
    await socket.accept("mcp" if "mcp" in offered else None)
    # OpenEnv's MCP client names the session that it made over HTTP.
    session = socket.query_params.get("session_id", "")[:ID_CHARS] or None
    with suppress(WebSocketDisconnect):
        try:
            with host.episodes.visit(session, create=True) as slot:
                while (raw := await inbox.next()) is not None:
                    if (reply := await reply_to(slot, raw)) and inbox.is_open:
                        await socket.send_text(reply)
        except ClosedError:
            await socket.close()
        except PatchBenchError as no_room:
            await socket.send_text(refuse(no_room))
            await socket.close(1013)


def add_socket_routes(app: FastAPI, host: Host) -> None:
    @app.websocket("/ws")
    async def play(socket: WebSocket) -> None:
        await _converse(host, socket, _answer, _error)

    @app.websocket("/mcp")
    async def call_tools(socket: WebSocket) -> None:
        await _converse(host, socket, _answer_mcp, lambda error: dump(mcp.unreadable(error)))
