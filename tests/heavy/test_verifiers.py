"""examples/under_verifiers.py. verifiers cannot share an environment with PatchBench."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from live_server import live_server
from scripted_endpoint import Response, ScriptedEndpoint

EXAMPLE = Path(__file__).parents[2] / "examples" / "under_verifiers.py"
VENV = os.environ.get("VERIFIERS_VENV")
pytestmark = pytest.mark.skipif(not VENV, reason="set VERIFIERS_VENV, as .ci/heavy does")


def stall_then_fix_one(request):
    """It fixes `mended` after two useless replies, and stalls elsewhere, always amid prose."""
    obs = json.loads(request.messages[-1]["content"])["observation"]
    code = obs["buggy_code"]
    if obs["task_id"] == "mended":
        code = code.replace("x + 2", "x * 2")
    reply = f"In {{a word}}:\n```json\n{json.dumps({'patched_code': code})}\n```\nThat is all."
    if obs["task_id"] == "mended" and obs["step_number"] < 2:
        reply = ["Let me think.", '{"read": "a.py", "give_up": true}'][obs["step_number"]]
    message = {"role": "assistant", "content": reply}
    head = {"id": "reply", "created": 0, "model": "scripted"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    choice = {"index": 0, "finish_reason": "stop"}
    if not request.body.get("stream"):
        choices = [{**choice, "message": message}]
        return Response(200, {**head, "object": "chat.completion", "choices": choices})
    chunk = {**head, "object": "chat.completion.chunk", "usage": usage}
    chunk["choices"] = [{**choice, "delta": message}]
    events = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
    return Response(200, events, {"Content-Type": "text/event-stream"})


def test_verifiers_pays_for_the_fix_and_not_for_stalling(make_task, tasks_dir, tmp_path):
    # `shaped` would pay for stalling, so the example has to override it.
    for name in ("mended", "stalled"):
        make_task(name, max_steps=3, reward_mode="shaped")
    env = {**os.environ, "API_KEY": "none", "PATH": f"{VENV}/bin:{os.environ['PATH']}"}
    with live_server("--tasks", tasks_dir) as server, ScriptedEndpoint(stall_then_fix_one) as model:
        options = ["--server", server.url, "--split", "custom", "--out", tmp_path / "run"]
        command = [f"{VENV}/bin/python", EXAMPLE, "scripted", model.url, *options]
        subprocess.run(command, env=env, cwd=tmp_path, check=True)
    [log] = (tmp_path / "run").glob("*/traces.jsonl")
    traces = [
        trace for line in log.read_text().splitlines() for trace in json.loads(line)["traces"]
    ]
    rewards = {
        trace["task"]["data"]["reset"]["index"]: trace["rewards"]["openenv_reward"]["score"]
        for trace in traces
    }
    assert rewards == {0: 1.0, 1: 0.0}
    assert len(model.requests) == 3 + 3
