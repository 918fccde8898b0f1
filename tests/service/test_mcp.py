import asyncio
import json

import pytest
import yaml
from live_server import ROOT
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from openenv.core.env_server.mcp_types import CallToolAction, ListToolsAction
from openenv.core.mcp_client import MCPToolClient
from websockets.sync.client import connect


def test_the_official_client_reads_edits_and_submits(server, http, fix):
    async def play():
        async with (
            streamable_http_client(f"{server.url}/mcp") as (reader, writer, _),
            ClientSession(reader, writer) as session,
        ):
            await session.initialize()
            manifest = yaml.safe_load((ROOT / "openenv.yaml").read_text())
            declared = manifest["validation"]["capabilities"]["declared_tools"]
            assert [tool.name for tool in (await session.list_tools()).tools] == declared

            async def call(name, **arguments):
                result = await session.call_tool(name, arguments)
                return result, result.content[0].text

            early, text = await call("give_up")
            assert early.isError and "start_episode" in text
            assert "medium_01" in (await call("list_tasks"))[1]
            _, text = await call("start_episode", task_id="medium_01")
            assert "def parse_row" in text and "Reply with" not in text
            assert "def test_simple_row" in (await call("read", path="test_code.py"))[1]
            assert "def _unquote" in (await call("search", text="_unquote"))[1]
            wrong, text = await call("submit", text=fix)
            assert wrong.isError and "arguments.code" in text
            edited, _ = await call("edit", search="Parse one row", replace="Read one row")
            assert edited.structuredContent["reward"] == 0.5
            solved, text = await call("submit", code=fix)
            assert solved.structuredContent["reward"] == 0.9375 and "solved" in text
            return solved.structuredContent["episode_id"]

    assert http.get("/state", params={"episode_id": asyncio.run(play())}).status_code == 404


def test_openenvs_tool_client_solves_a_task(server, fix):
    with MCPToolClient(server.url).sync() as env:
        assert "submit" in [tool.name for tool in env.list_tools()]
        env.call_tool("start_episode", task_id="medium_01")
        assert env.call_tool("submit", code=fix)["structuredContent"]["reward"] == 0.9375


def test_tools_can_be_called_over_a_websocket(server):
    params = {"name": "start_episode", "arguments": {"task_id": "easy_01"}}
    with connect(server.ws_url.removesuffix("ws") + "mcp", proxy=None) as socket:
        socket.send("{")
        assert json.loads(socket.recv(120))["error"]["code"] == -32700
        socket.send(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        )
        assert json.loads(socket.recv(120))["result"]["structuredContent"]["task_id"] == "easy_01"


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ({}, -32600),
        ({"jsonrpc": "2.0", "id": 1, "method": "dance"}, -32601),
        ({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "dance"}}, -32602),
    ],
)
def test_a_bad_call_gets_a_json_rpc_error(http, message, code):
    assert http.post("/mcp", json=message).json()["error"]["code"] == code


def rpc(method, **fields):
    return {"jsonrpc": "2.0", "id": "mine", "method": method, **fields}


@pytest.mark.parametrize(
    ("message", "code"),
    [
        (rpc("tools/call", params={"name": 7}), -32602),
        (rpc("tools/call", params={"name": "read", "arguments": []}), -32602),
        (rpc("tools/list", params=[]), -32602),
        (rpc("initialize", params={"protocolVersion": 1}), -32602),
        (rpc("tools/list", params={"session_id": "never-begun"}), -32602),
        (rpc("ping", jsonrpc="1.0"), -32600),
        (rpc(7), -32600),
    ],
    ids=str,
)
def test_an_error_carries_the_id_of_its_request(http, message, code):
    reply = http.post("/mcp", json=message).json()
    assert (reply["id"], reply["error"]["code"]) == ("mine", code)


@pytest.mark.parametrize(
    "message",
    [
        {"jsonrpc": "2.0", "id": 1, "result": {}},
        {"jsonrpc": "2.0", "id": 1, "error": {"code": -1, "message": "no"}},
        {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": []},
        {"jsonrpc": "2.0", "method": "ping"},
    ],
    ids=str,
)
def test_a_response_or_a_notification_is_accepted_in_silence(http, message):
    answer = http.post("/mcp", json=message)
    assert (answer.status_code, answer.content) == (202, b"")


def test_an_unknown_protocol_version_is_refused_once_one_has_been_agreed(http):
    unknown = {"MCP-Protocol-Version": "1900-01-01"}
    asked = rpc("initialize", params={"protocolVersion": "1900-01-01"})
    agreed = http.post("/mcp", json=asked, headers=unknown).json()["result"]["protocolVersion"]
    assert http.post("/mcp", json=rpc("ping"), headers=unknown).status_code == 400
    assert http.post("/mcp", json=rpc("ping"), headers={"MCP-Protocol-Version": agreed}).is_success


def test_a_session_that_has_ended_or_never_began_is_not_found(http):
    session = {
        "Mcp-Session-Id": http.post("/mcp", json=rpc("initialize")).headers["mcp-session-id"]
    }
    begin = rpc("tools/call", params={"name": "start_episode"})
    assert not http.post("/mcp", json=begin, headers=session).json()["result"]["isError"]
    assert [http.delete("/mcp", headers=session).status_code for _ in range(2)] == [204, 404]
    for headers in (session, {"Mcp-Session-Id": "never-begun"}):
        assert http.post("/mcp", json=begin, headers=headers).status_code == 404
    assert http.delete("/mcp").status_code == 400


def test_openenvs_tool_client_can_step(server, fix):
    with MCPToolClient(server.url).sync() as env:
        assert "bash" in [tool.name for tool in env.step(ListToolsAction()).observation.tools]

        def step(name, **arguments):
            return env.step(CallToolAction(tool_name=name, arguments=arguments))

        assert step("dance").observation.error.error_type == "tool_not_found"
        assert "start_episode" in step("give_up").observation.error.message
        env.call_tool("start_episode", task_id="medium_01")
        result = step("submit", code=fix)
        assert (result.reward, result.done, result.observation.error) == (0.9375, True, None)
        assert "solved" in result.observation.result["content"][0]["text"]


def test_the_official_client_works_in_the_shell_and_submits_the_files(server):
    old, new = 'char == ","', 'char == "," and current.count(\'"\') % 2 == 0'
    patch = "*** Begin Patch\n*** Add File: notes.txt\n+one\n+two\n*** End Patch"

    async def play():
        async with (
            streamable_http_client(f"{server.url}/mcp") as (reader, writer, _),
            ClientSession(reader, writer) as session,
        ):

            async def call(name, **arguments):
                return (await session.call_tool(name, arguments)).content[0].text

            def edit(command, path="notes.txt", **arguments):
                return call("str_replace_editor", command=command, path=path, **arguments)

            await session.initialize()
            await call("start_episode", task_id="medium_01")
            assert "A notes.txt" in await call("apply_patch", input=patch)
            await asyncio.gather(
                *(
                    edit("str_replace", old_str=word, new_str=word.upper())
                    for word in ("one", "two")
                )
            )
            await edit("insert", insert_line=0, new_str="zero")
            await edit("undo_edit")
            assert "2\tTWO" in await edit("view", view_range=[2, 2])
            text = await call("bash", command="cat notes.txt; false")
            assert "\nONE\nTWO\n```" in text and "code 1" in text
            await edit("str_replace", "/testbed/buggy_code.py", old_str=old, new_str=new)
            assert "arguments.code" in await call("submit", path="buggy_code.py")
            return (await session.call_tool("submit", {})).structuredContent

    seen = asyncio.run(play())
    assert (seen["reward"], seen["step_number"], seen["info"]["ignored"]) == (
        0.9375,
        1,
        ["notes.txt"],
    )
