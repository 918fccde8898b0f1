import json

import pytest
from live_server import wait_until
from openenv.core.generic_client import GenericEnvClient
from websockets.sync.client import connect

from patchbench.limits import BODY_BYTES

RESET = json.dumps({"type": "reset", "data": {"task_id": "medium_01"}})


def ask(socket, message):
    socket.send(message)
    return json.loads(socket.recv(120))


def test_openenvs_generic_client_plays_an_episode(server, fix):
    with GenericEnvClient(server.url).sync() as env:
        assert (
            "test_row_with_quoted_comma"
            in env.reset(task_id="medium_01").observation["failing_tests"]
        )
        result = env.step({"patched_code": fix})
        assert (result.reward, result.done, env.state()["step_count"]) == (0.9375, True, 1)


@pytest.mark.parametrize(
    ("message", "code", "status"),
    [
        ("{", "INVALID_JSON", 422),
        (b"\xff\x00\xfe", "INVALID_JSON", 422),
        ("[" * 100_000, "INVALID_JSON", 422),
        ("[]", "VALIDATION_ERROR", 422),
        ('{"type": "dance"}', "UNKNOWN_TYPE", 422),
        ('{"type": "step", "data": {}}', "VALIDATION_ERROR", 422),
        ('{"type": "step", "data": {"\\ud800": 1}}', "VALIDATION_ERROR", 422),
        ('{"type": "step", "data": {"give_up": true, "episode_id": "a"}}', "VALIDATION_ERROR", 422),
        ('{"type": "step", "data": {"give_up": true}}', "EXECUTION_ERROR", 409),
        ('{"type": "reset", "data": {"taskid": "easy_01"}}', "VALIDATION_ERROR", 422),
        ('{"type": "reset", "data": {"split": "nothing"}}', "EXECUTION_ERROR", 404),
        (RESET.ljust(2 * BODY_BYTES), "VALIDATION_ERROR", 413),
    ],
    ids=lambda value: ascii(value)[:50],
)
def test_a_bad_message_gets_an_error_and_the_socket_stays_usable(server, message, code, status):
    with connect(server.ws_url, proxy=None) as socket:
        error = ask(socket, message)["data"]
        assert (error["code"], error["status"]) == (code, status)
        assert ask(socket, RESET)["type"] == "observation"


def test_each_socket_has_its_own_episode_even_under_one_id(server, http):
    reset = json.dumps({"type": "reset", "data": {"episode_id": "twin"}})
    with connect(server.ws_url, proxy=None) as first, connect(server.ws_url, proxy=None) as second:
        ask(first, reset), ask(second, reset)
        assert ask(first, '{"type": "step", "data": {"give_up": true}}')["data"]["done"]
        state = ask(second, '{"type": "state"}')["data"]
        assert (state["episode_id"], state["done"]) == ("twin", False)
        assert http.get("/state?episode_id=twin").status_code == 404


def test_a_client_that_vanishes_during_a_step_gives_its_place_back(server, http, buggy):
    def gauge(name):
        lines = http.get("/metrics").text.splitlines()
        return next(
            float(line.split()[1]) for line in lines if line.startswith(f"patchbench_{name}")
        )

    before = gauge("open_episodes")
    with connect(server.ws_url, proxy=None) as socket:
        ask(socket, RESET)
        slow = f"import time\ntime.sleep(0.3)\n{buggy}"
        socket.send(json.dumps({"type": "step", "data": {"patched_code": slow}}))
        assert socket.ping().wait(120)
        socket.close_socket()
    wait_until(lambda: gauge("open_episodes") <= before and not gauge("steps_under_way"))
    assert "Traceback" not in server.log
