"""The Model Context Protocol, for its official clients and for OpenEnv's.

The official server cannot stand here: it answers 4xx where OpenEnv's validator and client expect
a JSON-RPC reply, and knows nothing of their sessions. A session is an episode of the same id.
"""

import uuid
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from pydantic import ConfigDict

from patchbench import __version__
from patchbench.errors import InputError, NotFoundError
from patchbench.service import tools
from patchbench.service.commands import Departure, departure_of
from patchbench.service.host import Host
from patchbench.service.problems import NAME_CHARS, NotJSONError
from patchbench.service.slot import EpisodeSlot
from patchbench.service.wire import Id, Message, dump, parse_json, respond, validate

VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
INSTRUCTIONS = (
    "Repair a broken Python program. Call start_episode, look around with read and search, then "
    "change the code with edit, submit or apply_diff until every test and hidden check passes."
)
SHELL_INSTRUCTIONS = " You can also work with bash and the editing tools, and then call submit."
VERSION_HEADER = "MCP-Protocol-Version"
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602

Reply = dict[str, Any]


class RpcParams(Message):
    model_config = ConfigDict(extra="ignore")

    name: str = ""
    arguments: dict[str, Any] | None = None
    session_id: Id | None = None
    protocolVersion: str = ""


class RpcCall(Message):
    model_config = ConfigDict(extra="ignore")

    jsonrpc: Literal["2.0"]
    method: str
    params: Any = None


class ToolStep(Message):
    """What OpenEnv's `MCPToolClient.step` sends in place of an action."""

    type: Literal["list_tools", "call_tool"]
    tool_name: str = ""
    arguments: dict[str, Any] | None = None
    metadata: dict[str, Any] | None = None


def _failure(message: Any, code: int, cause: str) -> Reply:
    """The error in reply to `message`, under its id if it has a proper one."""
    call_id = message.get("id") if isinstance(message, dict) else None
    call_id = call_id if type(call_id) in (int, str) else None
    return {"jsonrpc": "2.0", "id": call_id, "error": {"code": code, "message": cause}}


def unreadable(error: Exception) -> Reply:
    code = PARSE_ERROR if isinstance(error, NotJSONError) else INVALID_REQUEST
    return _failure(None, code, str(error))


async def answer(
    host: Host, session: EpisodeSlot | str | None, message: Any, departure: Departure
) -> Reply | None:
    """Reply to one message from a socket's slot or a named session, if it asks for a reply."""
    if _is_response(message):
        return None
    try:
        call = validate(RpcCall, message)
    except InputError as error:
        return _failure(message, INVALID_REQUEST, str(error))
    if "id" not in message:
        return None
    if type(message["id"]) not in (int, str):
        return _failure(message, INVALID_REQUEST, "id: must be a string or a whole number")
    try:
        params = validate(RpcParams, {} if call.params is None else call.params, "params")
        if params.session_id and not isinstance(session, EpisodeSlot):
            session = _known(host, params.session_id)
        result = await _result(host, session, call.method, params, departure)
    except InputError as error:
        return _failure(message, INVALID_PARAMS, str(error))
    if result is None:
        return _failure(message, METHOD_NOT_FOUND, f"no method {call.method[:NAME_CHARS]!r}")
    return {"jsonrpc": "2.0", "id": message["id"], "result": result}


def _is_response(message: Any) -> bool:
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0" or "method" in message:
        return False
    return "error" in message or {"id", "result"} <= message.keys()


async def _result(
    host: Host,
    session: EpisodeSlot | str | None,
    method: str,
    params: RpcParams,
    departure: Departure,
) -> dict[str, Any] | None:
    match method:
        case "initialize":
            asked = params.protocolVersion
            return {
                "protocolVersion": asked if asked in VERSIONS else VERSIONS[0],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "patchbench", "version": __version__},
                "instructions": INSTRUCTIONS + ("" if host.why_no_shell() else SHELL_INSTRUCTIONS),
            }
        case "ping":
            return {}
        case "tools/list":
            return {"tools": tools.listing(host)}
        case "tools/call":
            return await tools.call(host, session, params.name, params.arguments or {}, departure)
        case "openenv/session/create":
            return {"session_id": _open_session(host)}
        case "openenv/session/close":
            if not isinstance(session, str):
                raise InputError("params.session_id: name the session to close, over HTTP")
            _end_session(host, session)
            return {"session_id": session, "closed": True}
    return None


async def answer_step(
    host: Host, slot: EpisodeSlot, data: dict[str, Any], departure: Departure
) -> dict[str, Any]:
    """A tool's listing or call as OpenEnv's observations carry it."""
    step = validate(ToolStep, data)
    if step.type == "list_tools":
        return {"observation": {"tools": tools.listing(host)}, "reward": None, "done": False}
    result, error = None, None
    try:
        result = await tools.call(host, slot, step.tool_name, step.arguments or {}, departure)
        if result["isError"]:
            error = {"error_type": "execution_error", "message": result["content"][0]["text"]}
    except NotFoundError as unknown:
        error = {"error_type": "tool_not_found", "message": str(unknown)}
    observation = {"tool_name": step.tool_name[:NAME_CHARS], "result": result, "error": error}
    reward = (result or {}).get("structuredContent", {}).get("reward")
    return {"observation": observation, "reward": reward, "done": slot.env.state.done}


def _open_session(host: Host) -> str:
    session = str(uuid.uuid4())
    host.sessions[session] = True
    return session


def _known(host: Host, session: str) -> str:
    if not host.sessions.get(session) and session not in host.episodes:
        raise NotFoundError(
            f"no session {session[:NAME_CHARS]!r}: it never began or has ended; begin another"
        )
    return session


def _end_session(host: Host, session: str) -> None:
    host.sessions.pop(session, None)
    host.episodes.forget(session)


def _refusal(host: Host, request: Request, message: Any) -> Response | None:
    """The transport's own refusals, which the specification gives a status."""
    version = request.headers.get(VERSION_HEADER, VERSIONS[0])
    try:
        if version not in VERSIONS:
            known = ", ".join(VERSIONS)
            raise InputError(f"{VERSION_HEADER}: {version[:NAME_CHARS]!r} is not one of {known}")
        if tools.SESSION_HEADER in request.headers:
            _known(host, request.headers[tools.SESSION_HEADER])
        elif request.method == "DELETE":
            raise InputError(f"name the session to end in {tools.SESSION_HEADER}")
    except InputError as error:
        status = 404 if isinstance(error, NotFoundError) else 400
        return respond(dump(_failure(message, INVALID_REQUEST, str(error))), status)
    return None


def add_mcp_routes(app: FastAPI, host: Host) -> None:
    @app.post("/mcp", tags=["MCP"])
    async def call(request: Request) -> Response:
        """One JSON-RPC message of MCP's Streamable HTTP transport."""
        try:
            message = parse_json(await request.body())
        except InputError as error:
            return respond(dump(unreadable(error)))
        # This is where the version is agreed and the session begins, so neither is checked.
        opens = isinstance(message, dict) and message.get("method") == "initialize"
        if not opens and (refusal := _refusal(host, request, message)):
            return refusal
        session = request.headers.get(tools.SESSION_HEADER)
        reply = await answer(host, session, message, departure_of(request))
        if reply is None:
            return Response(status_code=202)
        opened = {tools.SESSION_HEADER: _open_session(host)} if opens and "result" in reply else {}
        return respond(dump(reply), headers=opened)

    @app.delete("/mcp", tags=["MCP"], status_code=204)
    async def end_session(request: Request) -> Response:
        """End the session that `Mcp-Session-Id` names, and drop its episode."""
        if refusal := _refusal(host, request, None):
            return refusal
        _end_session(host, request.headers[tools.SESSION_HEADER])
        return Response(status_code=204)
