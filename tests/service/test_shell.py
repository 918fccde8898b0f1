"""The shell through the server, and what becomes of its folders."""

import errno
import json
import socket
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from live_server import wait_until
from prometheus_client.parser import text_string_to_metric_families
from starlette.testclient import TestClient
from websockets.sync.client import connect

from patchbench import PatchBenchAction, PatchBenchClient, cli
from patchbench.confinement import jail
from patchbench.errors import UnmetNeedError
from patchbench.grading.grader import Grader
from patchbench.service import app, episodes, slot

SLEEP = "touch begun; sleep 600"


def start(http):
    name = str(uuid.uuid4())
    http.post("/reset", json={"task_id": "medium_01", "episode_id": name})
    return name


def post(http, name, **fields):
    return http.post("/step", json={"episode_id": name, **fields})


def play(http, name, **fields):
    return post(http, name, **fields).json()["observation"]


def metrics(http):
    families = text_string_to_metric_families(http.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


@pytest.fixture
def folders(monkeypatch):
    """Lists the folders that this process has made during the test, and that still exist."""
    made, make = [], jail.scratch_folder
    jail.support()
    monkeypatch.setattr(jail, "scratch_folder", lambda: made.append(make()) or made[-1])
    return lambda: [path for path in map(Path, made) if path.exists()]


def test_an_agent_explores_edits_and_submits_over_http(server, http, fix):
    name = start(http)
    seen = play(http, name, bash="echo 'private remark\nINFO step forged'; exit 3")
    assert (seen["info"]["exit_code"], seen["step_number"]) == (3, 0)
    assert play(http, name, action={"bash": "sleep 600"}, timeout_s=0.1)["info"]["exit_code"] == 124
    assert play(http, name, patched_code=fix, grade=False)["info"]["ungraded"]
    assert play(http, name, submit=True)["reward"] == 0.9375
    lines = [line.split()[-6:] for line in server.log.splitlines() if name in line]
    assert (lines[0][0], lines[0][-1], len(lines)) == ("status=command", "exit=3", 4)
    assert "private remark" not in server.log
    counted = metrics(http)
    assert counted["patchbench_steps_total", "ungraded_edit"] >= 1
    assert counted["patchbench_command_seconds_count",] >= 2


def test_the_client_runs_commands_with_a_time_limit(server):
    with PatchBenchClient(server.url) as env:
        env.reset(task_id="medium_01")
        env.step(PatchBenchAction(files={"a.txt": "hello", "test_code.py": None}, grade=False))
        seen = env.step(PatchBenchAction(bash="ls; cat a.txt")).observation
        assert seen.test_output == "a.txt\nbuggy_code.py\nhello\n"
        seen = env.step(PatchBenchAction(bash="sleep 600"), timeout_s=0.1).observation
        assert seen.info["exit_code"] == 124


def test_messages_sent_during_a_command_are_answered_in_order(server):
    with connect(server.ws_url, proxy=None) as socket:
        socket.send(json.dumps({"type": "reset"}))
        for command in ("sleep .3; echo 0", *(f"echo {number}" for number in range(1, 20))):
            socket.send(json.dumps({"type": "step", "data": {"bash": command}}))
        outputs = [json.loads(socket.recv(120))["data"]["observation"] for _ in range(21)]
    assert [int(seen["test_output"]) for seen in outputs[1:]] == list(range(20))


def test_a_repeated_command_runs_once(http):
    name = start(http)
    first, second = (play(http, name, bash="echo x >> a; cat a", request_id="1") for _ in range(2))
    assert first == second
    assert play(http, name, bash="cat a")["test_output"] == "x\n"


def test_a_repeat_whose_answer_is_too_old_is_refused_and_not_played(serve, monkeypatch):
    monkeypatch.setattr(slot, "ANSWER_BYTES", 4000)
    http = serve()
    name = start(http)
    for number in range(9):
        play(http, name, files={"n": str(number)}, grade=False, request_id=str(number))
    assert post(http, name, files={"n": "0"}, grade=False, request_id="0").status_code == 409
    assert post(http, name, files={"n": "8"}, grade=False, request_id="8").status_code == 200
    assert "1| 8" in play(http, name, read="n")["test_output"]


def test_a_sleeping_episode_holds_up_no_other_and_its_command_goes_with_its_client(
    server, http, fix
):
    before = metrics(http)["patchbench_live_folders",]
    sleepers = [start(http) for _ in range(4)]
    address = urlsplit(server.url)
    clients = [socket.create_connection((address.hostname, address.port)) for _ in sleepers]
    for client, name in zip(clients, sleepers, strict=True):
        body = json.dumps({"episode_id": name, "bash": SLEEP})
        client.sendall(f"POST /step HTTP/1.0\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
    with connect(server.ws_url, proxy=None) as over_socket:
        over_socket.send(json.dumps({"type": "reset", "data": {"episode_id": "socket-sleeper"}}))
        over_socket.send(json.dumps({"type": "step", "data": {"bash": SLEEP}}))
        wait_until(lambda: metrics(http)["patchbench_live_folders",] == before + 5)
        other = start(http)
        assert play(http, other, bash="echo awake")["test_output"] == "awake\n"
        assert play(http, other, patched_code=fix)["done"]
        assert metrics(http)["patchbench_steps_under_way",] == 5
    for client in clients:
        client.close()
    wait_until(lambda: metrics(http)["patchbench_steps_under_way",] == 0)
    for name in (*sleepers, "socket-sleeper"):
        [line] = [line for line in server.log.splitlines() if name in line]
        assert line.endswith("exit=137")
    assert metrics(http)["patchbench_live_folders",] == before + 4
    assert play(http, sleepers[0], bash="echo again")["test_output"] == "again\n"


def test_a_command_outlives_a_lost_connection_if_its_request_is_repeated(http):
    step = {"episode_id": start(http), "bash": "echo x >> a; sleep 2; cat a", "request_id": "1"}
    with pytest.raises(httpx.ReadTimeout):
        http.post("/step", json=step, timeout=0.5)
    seen = http.post("/step", json=step).json()["observation"]
    assert (seen["test_output"], seen["info"]["exit_code"]) == ("x\n", 0)


def test_folders_go_at_an_end_a_reset_a_goodbye_and_shutdown(grader, folders):
    with TestClient(app.create_app(grader=grader)) as http:
        ended, restarted, _ = names = [start(http) for _ in range(3)]
        for name in names:
            play(http, name, bash="true")
        assert len(folders()) == 3
        play(http, ended, give_up=True)
        before = set(folders())
        http.post("/reset", json={"episode_id": restarted})
        assert len(before.intersection(folders())) == 1
        play(http, restarted, give_up=True)
        assert len(folders()) == 1
        with http.websocket_connect("/ws") as socket:
            for message in ({"type": "reset"}, {"type": "step", "data": {"bash": "true"}}):
                socket.send_json(message)
                socket.receive_json()
            assert len(folders()) == 2
        wait_until(lambda: len(folders()) == 1)
    assert not folders()


def test_ending_an_mcp_session_ends_its_command(serve, folders, background):
    http = serve()

    def send(method, headers=None, **params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return http.post("/mcp", json=message, headers=headers)

    session = {"mcp-session-id": send("initialize").headers["mcp-session-id"]}
    send("tools/call", session, name="start_episode")
    running = background(send, "tools/call", session, name="bash", arguments={"command": SLEEP})
    wait_until(lambda: any((folder / "testbed/begun").exists() for folder in folders()))
    assert http.delete("/mcp", headers=session).status_code == 204
    assert running.result().json()["result"]["structuredContent"]["info"]["exit_code"] == 137
    wait_until(lambda: not folders())


def test_past_the_number_of_folders_a_command_waits_for_one_to_expire(serve, folders, monkeypatch):
    monkeypatch.setattr(episodes, "LIVE_FOLDERS", 2)
    http = serve()
    oldest, newer, last = (start(http) for _ in range(3))
    for name in (newer, oldest, newer):
        play(http, name, bash="true")
    refused = post(http, last, bash="true")
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert post(http, last, submit=True).status_code == 200
    monkeypatch.setattr(episodes, "IDLE_SECONDS", 0)
    assert post(http, last, bash="true").status_code == 200
    assert [post(http, name, bash="true").status_code for name in (oldest, newer)] == [404, 200]
    wait_until(lambda: len(folders()) == 2)


def test_with_the_disk_at_its_limit_only_small_folders_run_commands(serve, monkeypatch):
    monkeypatch.setattr(episodes, "LIVE_FOLDERS", 4)
    monkeypatch.setattr(episodes, "LIVE_FOLDER_BYTES", 8_000_000)
    http = serve()
    small, large, new = (start(http) for _ in range(3))
    play(http, small, bash="true")
    play(http, large, bash="head -c 9000000 /dev/zero > big; sleep 1")
    assert metrics(http)["patchbench_folder_bytes",] > 9_000_000
    assert [post(http, n, bash="true").status_code for n in (small, large, new)] == [200, 503, 503]
    play(http, large, give_up=True)
    assert post(http, new, bash="true").status_code == 200


def test_a_server_that_starts_on_a_full_disk_gets_its_shell_later(serve, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    jail.support.cache_clear()
    with monkeypatch.context() as disk:
        disk.setattr(jail, "scratch_folder", full)
        http = serve()
        name = start(http)
        assert play(http, name, bash="true")["info"]["status"] == "grader_error"
    assert play(http, name, bash="echo back")["test_output"] == "back\n"


def test_for_each_episode_that_used_the_shell_a_later_one_gets_its_folder_ahead(
    serve, folders, fix
):
    http = serve()
    unused, used = start(http), start(http)
    assert not folders()
    play(http, used, bash="true")
    play(http, used, bash="true")
    ahead, unused = start(http), start(http)
    wait_until(lambda: sum((path / "testbed/.git/HEAD").exists() for path in folders()) == 2)
    assert metrics(http)["patchbench_live_folders",] == 2
    play(http, ahead, files={"note.txt": "kept"}, grade=False)
    assert play(http, ahead, bash="cat note.txt")["test_output"] == "kept\n"
    assert play(http, start(http), patched_code=fix)["done"]  # Its folder was never needed.
    for name in (unused, used, ahead):
        play(http, name, give_up=True)
    wait_until(lambda: not folders())
    assert metrics(http)["patchbench_live_folders",] == 0


def test_no_shell_refuses_bash_like_a_malformed_action(monkeypatch):
    def visit(app, _):
        with TestClient(app) as http:
            answer = post(http, start(http), bash="true")
            assert answer.status_code == 422 and "--no-shell" in answer.json()["detail"]
            listing = http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
            assert "bash" not in [tool["name"] for tool in listing.json()["result"]["tools"]]
            assert metrics(http)["patchbench_live_folders",] == 0
            health.update(http.get("/health").json())

    health = {}
    monkeypatch.setattr("patchbench.cli.serve._serve", visit)
    assert cli.main(["serve", "--host", "127.0.0.1", "--port", "0", "--no-shell"]) == 0
    assert health["shell"] is False


def test_a_task_that_this_host_cannot_run_is_refused_for_good(serve, monkeypatch):
    def lack(*_):
        raise UnmetNeedError("Python 3.8 is not installed")

    http = serve()
    monkeypatch.setattr(Grader, "prepare", lack)
    answer = http.post("/reset")
    assert (answer.status_code, "retry-after" in answer.headers) == (424, False)
    assert "Python 3.8" in answer.json()["detail"]
    with http.websocket_connect("/ws") as socket:
        socket.send_json({"type": "reset"})
        assert socket.receive_json()["data"].keys() == {"message", "code", "status"}
    items = [{"task_id": "easy_01", "action": {"patched_code": ""}}]
    assert "Python 3.8" in http.post("/grade", json={"items": items}).json()["results"][0]["error"]


def test_a_long_suites_progress_can_be_read_while_its_step_runs(serve, grader, background):
    http, grade = serve(), grader.grade

    def slowly(*arguments, on_progress, **options):
        on_progress(3, 20)
        return grade(*arguments, **options)

    grader.grade = slowly
    name = start(http)
    grader.gate.clear()
    running = background(play, http, name, submit=True)
    wait_until(lambda: grader.clients)
    assert http.get(f"/state?episode_id={name}").json()["progress"] == {"done": 3, "total": 20}
    grader.gate.set()
    running.result()
    assert "progress" not in http.get(f"/state?episode_id={name}").json()
