import logging
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from live_server import live_server, wait_until
from starlette.testclient import TestClient

from patchbench import PatchBenchAction, PatchBenchClient, cli
from patchbench.backends.forked import backend
from patchbench.grading import grader
from patchbench.service.app import create_app

UVICORN = (sys.executable, "-m", "uvicorn", "server.app:app")


def test_under_plain_uvicorn_with_a_key_sigterm_finishes_the_steps_under_way(fix, tmp_path):
    slow = {"patched_code": f"import time\ntime.sleep(1)\n{fix}"}
    key = {"Authorization": "Bearer sesame"}
    variables = {"PATCHBENCH_API_KEY": "sesame", "TMPDIR": str(tmp_path)}
    with (
        live_server(command=UVICORN, env=variables) as server,
        httpx.Client(base_url=server.url, headers=key, timeout=120, trust_env=False) as http,
        PatchBenchClient(server.url, api_key="sesame") as env,
        ThreadPoolExecutor() as pool,
    ):
        with pytest.raises(ConnectionError, match="401"):
            PatchBenchClient(server.url, api_key="wrong").connect()
        http.post("/reset", json={"task_id": "medium_01"})
        env.reset(task_id="medium_01")
        http.post("/reset", json={"episode_id": "asleep"})
        sleep = {"episode_id": "asleep", "bash": "touch begun; sleep 600"}
        command = pool.submit(http.post, "/step", json=sleep)
        wait_until(lambda: list(tmp_path.glob("*/*/testbed/begun")))
        over_socket = pool.submit(env.step, slow)
        over_http = pool.submit(http.post, "/step", json=slow)
        wait_until(lambda: "steps_under_way 3" in http.get("/metrics").text or over_http.done())
        server.process.terminate()
        assert over_socket.result().reward == over_http.result().json()["reward"] == 0.9375
        assert command.result().json()["observation"]["info"]["exit_code"] == 137
        server.process.wait(120)
        assert not list(tmp_path.glob("*/*/testbed"))
        with pytest.raises(ConnectionError, match="reset to start another"):
            env.step(PatchBenchAction(give_up=True))
        assert "sesame" not in server.log
        assert "Traceback" not in server.log


def test_missing_isolation_is_reported_and_warned_of_once(caplog, monkeypatch):
    class OnAnOldKernel(backend.Server):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.missing = {"landlock": "the kernel is too old"}

    monkeypatch.setattr(backend, "Server", OnAnOldKernel)
    with TestClient(create_app()) as http:
        for _ in range(2):
            assert http.get("/health").json()["isolation"] == "partial"
    (warning,) = [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert "landlock" in warning.message


def test_require_isolation_refuses_to_start_without_it(monkeypatch, capsys):
    monkeypatch.setattr(grader.Grader, "isolation", lambda _: "partial")
    assert cli.main(["serve", "--host", "127.0.0.1", "--port", "0", "--require-isolation"]) == 1
    assert "isolation is partial" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--port", "http"], "port"),
        (["--port", "70000"], "port"),
        (["--workers", "0"], "--workers"),
        (["--reward-mode", "generous"], "shaped"),
        (["--tasks", "no/such/folder"], "no/such/folder"),
        ([], "cannot listen"),
    ],
)
def test_bad_usage_is_one_line(monkeypatch, capsys, arguments, named):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv("HOST", "127.0.0.1")
        monkeypatch.setenv("PORT", str(taken.getsockname()[1]))
        assert cli.main(["serve", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
