"""OpenEnv's package before it was renamed. The two cannot share an environment."""

import subprocess
import sys

from live_server import live_server

from patchbench import load_task

PLAY = """
import sys
from openenv.core.generic_client import GenericEnvClient

with GenericEnvClient(base_url=sys.argv[1]).sync() as env:
    task_id = env.reset(task_id="medium_01").observation["task_id"]
    result = env.step({"patched_code": sys.stdin.read()})
    print(task_id, result.reward, result.done, env.state()["step_count"])
"""


def test_a_client_on_openenv_core_plays_an_episode(tmp_path):
    python = tmp_path / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", tmp_path], check=True)
    install = ["install", "--quiet", "--no-compile", "openenv-core==0.3.0"]
    subprocess.run([python, "-m", "pip", *install], check=True)
    fix = load_task("medium_01").reference["buggy_code.py"]
    with live_server() as server:
        printed = subprocess.check_output([python, "-c", PLAY, server.url], input=fix, text=True)
    assert printed == "medium_01 0.9375 True 1\n"
