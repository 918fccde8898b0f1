import asyncio
import json

import pytest
import yaml
from live_server import ROOT
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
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
