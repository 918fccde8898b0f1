"""The Model Context Protocol, for its official clients and for OpenEnv's.

The official server cannot stand here: it answers 4xx where OpenEnv's validator and client expect
a JSON-RPC reply, and knows nothing of their sessions. A session is an episode of the same id.
"""

import uuid
from contextlib import nullcontext
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from pydantic import ConfigDict

from patchbench import __version__
from patchbench.errors import EpisodeError, InputError, PatchBenchError
from patchbench.service import tools
from patchbench.service.episodes import EpisodeSlot
from patchbench.service.host import Host
from patchbench.service.problems import NAME_CHARS, NotJSONError
from patchbench.service.wire import Id, Message, dump, parse_json, respond, validate

VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
SESSION_HEADER = "Mcp-Session-Id"
INSTRUCTIONS = (
    "Repair a broken Python program. Call start_episode, look around with read and search, then "
    "change the code with edit, submit or apply_diff until every test and hidden check passes."
)
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602


class RpcParams(Message):
    model_config = ConfigDict(extra="ignore")

    name: str = ""
    arguments: dict[str, Any] | None = None
    session_id: Id | None = None
    protocolVersion: str = ""


class RpcCall(Message):
    jsonrpc: Literal["2.0"]
    method: str
    id: int | str | None = None
    params: RpcParams | None = None


def _failure(call_id: int | str | None, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": call_id, "error": {"code": code, "message": message}}


def unreadable(error: Exception) -> dict[str, Any]:
    code = PARSE_ERROR if isinstance(error, NotJSONError) else INVALID_REQUEST
    return _failure(None, code, str(error))


async def answer(
    host: Host, session: EpisodeSlot | str | None, message: Any
) -> dict[str, Any] | None:
    """Reply to one message from a socket's slot or a named session; a notification gets None."""
    try:
        call = validate(RpcCall, message)
    except InputError as error:
        return unreadable(error)
    if call.id is None and call.method.startswith("notifications/"):
        return None
    params = call.params or RpcParams.model_construct()
    if not isinstance(session, EpisodeSlot):
        session = params.session_id or session
    result: dict[str, Any]
    match call.method:
        case "initialize":
            asked = params.protocolVersion
            result = {
                "protocolVersion": asked if asked in VERSIONS else VERSIONS[0],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "patchbench", "version": __version__},
                "instructions": INSTRUCTIONS,
            }
        case "ping":
            result = {}
        case "tools/list":
            result = {"tools": tools.LISTING}
        case "tools/call" if params.name in tools.TOOLS:
            result = await _call_tool(host, session, params)
        case "tools/call":
            known = ", ".join(tools.TOOLS)
            cause = f"no tool {params.name[:NAME_CHARS]!r}; there are {known}"
            return _failure(call.id, INVALID_PARAMS, cause)
        case "openenv/session/create":
            result = {"session_id": str(uuid.uuid4())}
        case "openenv/session/close" if isinstance(session, str):
            host.episodes.forget(session)
            result = {"session_id": session, "closed": True}
        case _:
            return _failure(call.id, METHOD_NOT_FOUND, f"no method {call.method[:NAME_CHARS]!r}")
    return {"jsonrpc": "2.0", "id": call.id, "result": result}


async def _call_tool(
    host: Host, session: EpisodeSlot | str | None, params: RpcParams
) -> dict[str, Any]:
    # A failure is a result, not a JSON-RPC error, so that the model gets to read it.
    try:
        call = validate(tools.TOOLS[params.name], params.arguments or {}, "arguments")
        if isinstance(call, tools.ListTasks):
            return tools.list_tasks(host, call)
        if session is None:
            raise InputError(f"call initialize, then send the {SESSION_HEADER} that it returns")
        starts = isinstance(call, tools.StartEpisode)
        with (
            nullcontext(session)
            if isinstance(session, EpisodeSlot)
            else host.episodes.visit(session, create=True)
        ) as slot:
            if not (starts or slot.started):
                raise EpisodeError("no episode is under way; call start_episode")
            return await tools.play(host, slot, call)
    except PatchBenchError as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}


def add_mcp_routes(app: FastAPI, host: Host) -> None:
    @app.post("/mcp", tags=["MCP"])
    async def call(request: Request) -> Response:
        """One JSON-RPC message of MCP's Streamable HTTP transport."""
        try:
            message = parse_json(await request.body())
            named = validate(RpcParams, {"session_id": request.headers.get(SESSION_HEADER)})
        except InputError as error:
            return respond(dump(unreadable(error)))
        reply = await answer(host, named.session_id, message)
        if reply is None:
            return Response(status_code=202)
        opens = "result" in reply and message["method"] == "initialize"
        return respond(dump(reply), headers={SESSION_HEADER: str(uuid.uuid4())} if opens else None)

    @app.delete("/mcp", tags=["MCP"], status_code=204)
    async def end_session(request: Request) -> None:
        """Drop the episode of the session that `Mcp-Session-Id` names."""
        host.episodes.forget(request.headers.get(SESSION_HEADER, ""))
