import pytest
from live_server import wait_until

from patchbench.service import admission


def step(http, episode_id, code, **more):
    return http.post("/step", json={"episode_id": episode_id, "patched_code": code, **more})


def under_way(http, count):
    return lambda: f"patchbench_steps_under_way {count}.0" in http.get("/metrics").text


@pytest.fixture
def http(serve):
    client = serve()
    for name in range(48):
        client.post("/reset", json={"episode_id": str(name), "task_id": "medium_01"})
    return client


def test_every_slow_step_reaches_the_grader_and_others_are_still_answered(
    http, grader, background, buggy
):
    grader.gate.clear()
    steps = [background(step, http, str(name), buggy) for name in range(48)]
    wait_until(lambda: len(grader.clients) == 48)
    assert http.get("/health").status_code == 200
    assert http.get("/state?episode_id=0").json()["step_count"] == 0
    assert http.post("/reset").status_code == 200
    grader.gate.set()
    assert [future.result().json()["reward"] for future in steps] == [0.5] * 48


def test_steps_outlive_the_renewal_of_their_threads(http, grader, background, buggy, monkeypatch):
    monkeypatch.setattr(admission, "JOBS_A_POOL", 2)
    grader.gate.clear()
    steps = [background(step, http, name, buggy) for name in "01234"]
    wait_until(lambda: len(grader.clients) == 5)
    grader.gate.set()
    assert [future.result().json()["reward"] for future in steps] == [0.5] * 5


def test_a_full_queue_refuses_without_spending_a_step(http, grader, background, buggy, monkeypatch):
    monkeypatch.setattr(admission, "QUEUED_STEPS", 2)
    grader.gate.clear()
    steps = [background(step, http, name, buggy) for name in "01"]
    wait_until(under_way(http, 2))
    refused = step(http, "2", buggy)
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    with http.websocket_connect("/ws") as socket:
        socket.send_json({"type": "reset"})
        assert socket.receive_json()["data"]["code"] == "CAPACITY_REACHED"
        grader.gate.set()
        assert [future.result().status_code for future in steps] == [200, 200]
        socket.send_json({"type": "reset"})
        assert socket.receive_json()["type"] == "observation"
    assert step(http, "2", buggy).json()["observation"]["step_number"] == 1


def test_one_episodes_steps_run_in_order_of_arrival(http, grader, background, buggy):
    grader.gate.clear()
    steps = []
    for count in range(1, 5):
        steps.append(background(step, http, "0", f"{buggy}# {count}\n"))
        wait_until(under_way(http, count))
    grader.gate.set()
    assert [future.result().json()["observation"]["step_number"] for future in steps] == [
        1,
        2,
        3,
        4,
    ]


def test_a_repeat_that_arrives_during_the_first_is_not_graded(http, grader, background, fix):
    grader.gate.clear()
    first, second = [background(step, http, "0", fix, request_id="once") for _ in range(2)]
    wait_until(under_way(http, 2))
    grader.gate.set()
    assert first.result().json() == second.result().json()
    assert (first.result().json()["reward"], len(grader.clients)) == (0.9375, 1)


def test_a_batch_larger_than_the_queue_is_one_client_and_leaves_room(
    http, grader, background, buggy, monkeypatch
):
    share = grader.client_share
    monkeypatch.setattr(admission, "QUEUED_STEPS", share + 1)
    grader.gate.clear()
    items = [{"task_id": "medium_01", "action": {"patched_code": buggy}}] * (share + 9)
    batch = background(http.post, "/grade", json={"items": items})
    wait_until(lambda: len(grader.clients) == share)
    single = background(step, http, "0", buggy)
    wait_until(lambda: len(grader.clients) == share + 1)
    grader.gate.set()
    assert [result["reward"] for result in batch.result().json()["results"]] == [0.5] * len(items)
    assert single.result().status_code == 200
    assert len(set(grader.clients)) == 2
