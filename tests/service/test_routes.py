import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from live_server import wait_until
from openenv.cli._validation import validate_running_environment
from prometheus_client.parser import text_string_to_metric_families

from patchbench.errors import SandboxError

FIRST = ('a,"b,c",d', ["a", "b,c", "d"])
SECOND = ('"a,b","c,d,e",f', ["a,b", "c,d,e", "f"])


def start(http, **arguments):
    body = {"task_id": "medium_01", "episode_id": str(uuid.uuid4()), **arguments}
    http.post("/reset", json=body).raise_for_status()
    return body["episode_id"]


def play(http, episode_id, **action):
    return http.post("/step", json={"episode_id": episode_id, "action": action})


@pytest.mark.parametrize(
    ("answers", "reward"),
    [([], 0.5), ([FIRST], 0.625), ([FIRST, SECOND], 0.75), ([("hello", [])], 0.1875)],
)
def test_worked_rewards_come_out_exact(http, buggy, answers, reward):
    table = f"\n_old = parse_row\nparse_row = lambda line: {dict(answers)}.get(line, _old(line))\n"
    result = play(http, start(http), patched_code=buggy + table).json()
    assert (result["reward"], result["done"]) == (reward, False)
    assert result["observation"]["info"]["score"] == 0


def test_the_fix_ends_the_episode(http, fix):
    episode_id = start(http)
    result = play(http, episode_id, patched_code=fix).json()
    assert (result["reward"], result["done"]) == (0.9375, True)
    assert (result["observation"]["reward"], result["observation"]["done"]) == (0.9375, True)
    assert http.get("/state", params={"episode_id": episode_id}).json() == {
        "episode_id": episode_id,
        "step_count": 1,
        "task_id": "medium_01",
        "done": True,
    }
    assert play(http, episode_id, patched_code=fix).status_code == 409


@pytest.mark.parametrize("form", ["nested", "flat", "curl", "utf-16", "python", "windows python"])
def test_each_form_of_a_step_means_the_same(http, fix, form):
    flat = json.dumps({"fixed_code": fix})
    content, kind = {
        "nested": (
            json.dumps({"action": {"patched_code": fix}, "timeout_s": 5}),
            "application/json",
        ),
        "flat": (flat, "application/json"),
        "curl": (flat, "application/x-www-form-urlencoded"),
        "utf-16": (flat.encode("utf-16"), "text/plain"),
        "python": (fix, "text/x-python"),
        "windows python": ("\ufeff" + fix.replace("\n", "\r\n"), "text/x-python; charset=utf-8"),
    }[form]
    query = {"episode_id": start(http)}
    answer = http.post("/step", params=query, content=content, headers={"content-type": kind})
    assert answer.json()["reward"] == 0.9375


def test_only_a_reset_without_an_id_moves_the_default_episode(serve, fix):
    http = serve()
    assert http.get("/state").json()["episode_id"] is None
    assert http.post("/step", json={"give_up": True}).status_code == 409
    assert http.post("/reset").status_code == 200
    default = http.post("/reset", json={"task_id": "medium_01"}).json()["observation"]["episode_id"]
    start(http, task_id="easy_01")
    assert http.post("/reset", json={"task_id": "nothing"}).status_code == 404
    seen = http.post("/step", json={"patched_code": fix}).json()["observation"]
    assert (seen["episode_id"], seen["reward"]) == (default, 0.9375)


def test_a_refused_reset_starts_nothing_and_loses_nothing(http, buggy):
    episode_id = start(http)
    play(http, episode_id, patched_code=buggy)
    for name in (episode_id, "never-started"):
        answer = http.post("/reset", json={"episode_id": name, "task_id": "medium_1"})
        assert answer.status_code == 404
        assert "medium_01" in answer.json()["detail"]
    assert http.get("/state", params={"episode_id": episode_id}).json()["step_count"] == 1
    assert play(http, "never-started", give_up=True).status_code == 404


def test_fifty_interleaved_episodes_keep_their_own_code(http, buggy):
    def episode(number):
        episode_id = start(http)
        play(http, episode_id, patched_code=f"{buggy}# {number}\n")
        edit = {"search": f"# {number}\n", "replace": f"# {number} again\n"}
        return play(http, episode_id, edits=[edit]).json()["observation"]["buggy_code"]

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(episode, range(50))) == [f"{buggy}# {n} again\n" for n in range(50)]


def test_a_repeated_request_gets_the_first_answer_until_the_next_reset(http, buggy, fix):
    episode_id = start(http)

    def send(request_id, code):
        body = {"episode_id": episode_id, "request_id": request_id, "patched_code": code}
        return http.post("/step", json=body).json()

    first, last = send("1", buggy), send("2", fix)
    assert (first["reward"], last["reward"], last["done"]) == (0.5, 0.9375, True)
    assert (send("1", buggy), send("2", fix)) == (first, last)
    http.post("/reset", json={"episode_id": episode_id, "task_id": "medium_01"})
    assert send("2", buggy)["reward"] == 0.5


def test_reset_overrides_the_servers_reward_mode(serve, fix):
    http = serve(reward_mode="progress")
    assert play(http, start(http), patched_code=fix).json()["reward"] == 1
    assert (
        play(http, start(http, reward_mode="shaped"), patched_code=fix).json()["reward"] == 0.9375
    )
    batch = {"items": [{"task_id": "medium_01", "action": {"patched_code": fix}}]}
    assert http.post("/grade", json=batch).json()["results"][0]["reward"] == 1


def test_a_batch_keeps_its_order_and_a_bad_item_fails_alone(http, buggy, fix):
    items = [
        {"task_id": "medium_01", "action": {"patched_code": fix}},
        {"task_id": "medium_1", "action": {"patched_code": fix}},
        {"task_id": "medium_01", "action": {"patch": fix}},
        {"task_id": "medium_01", "action": {"read": "test_code.py"}},
        7,
        {"task_id": "medium_01", "action": {"patched_code": "def ("}},
        {"task_id": "medium_01", "action": {"patched_code": buggy}},
    ]
    results = http.post("/grade", json={"items": items}).json()["results"]
    assert [result.get("reward") for result in results] == [0.9375, None, None, None, None, 0, 0.5]
    assert "medium_01" in results[1]["error"]
    assert "action.patch" in results[2]["error"]
    assert results[5]["info"]["status"] == "invalid_python"
    assert http.post("/grade", json={"items": []}).json() == {"results": []}


def test_a_batch_stops_when_its_client_leaves(server, http):
    def logged():
        return server.log.count('episode=null task="hard_02"')

    items = [{"task_id": "hard_02", "action": {"patched_code": ""}}] * 5000
    leaver = HTTPConnection(server.url.removeprefix("http://"))
    leaver.request("POST", "/grade", json.dumps({"items": items}))
    wait_until(logged)
    leaver.close()
    wait_until(lambda: "patchbench_steps_under_way 0.0" in http.get("/metrics").text)
    assert logged() < len(items)


def test_the_root_lists_tasks_and_sends_a_browser_to_the_page(http):
    about = http.get("/").json()
    steps = {task["id"]: task["max_steps"] for task in about["tasks"]}
    assert (len(steps), steps["hard_01"], about["splits"]["core"]) == (12, 12, 9)
    page = http.get("/?__theme=dark", headers={"accept": "text/html"}, follow_redirects=True)
    assert (page.url.path, page.status_code) == ("/web", 200)


def test_openenvs_task_api_works_from_curl(http):
    form = {"content-type": "application/x-www-form-urlencoded"}
    answer = http.post("/patchbench/num_tasks", content='{"split": "core"}', headers=form)
    assert answer.json() == {"num_tasks": 9}
    assert http.post("/patchbench/tasks", json={"split": "nothing"}).status_code == 404
    assert http.post("/patchbench/task", json={"split": "core", "index": 9}).status_code == 404


def test_openenvs_validator_passes(server):
    assert validate_running_environment(server.url, 60)["summary"]["failed_criteria"] == []


def test_every_example_in_the_api_description_is_accepted(serve):
    http = serve()
    paths = http.get("/openapi.json").json()["paths"]

    def examples(route):
        content = paths[route]["post"]["requestBody"]["content"]["application/json"]
        return [example["value"] for example in content["examples"].values()]

    for route in ("/reset", "/step", "/grade"):
        for body in examples(route):
            http.post("/reset", json={"task_id": "medium_01"})
            answer = http.post(route, json=body)
            assert answer.status_code == 200
            assert '"status":"bad_edit"' not in answer.text


def test_health_fails_when_patches_cannot_be_graded(serve, grader):
    def broken():
        raise SandboxError("the fork server does not start")

    http = serve()
    healthy = {"status": "healthy", "isolation": grader.isolation(), "shell": True}
    assert http.get("/health").json() == healthy
    grader.isolation = broken
    assert http.get("/health").status_code == 503
    del grader.isolation
    assert http.get("/health").json() == healthy


def test_metrics_count_steps_and_open_episodes(serve, fix):
    http = serve()
    first, _ = start(http), start(http)
    play(http, first, read="test_code.py")
    play(http, first, patched_code="def (")
    play(http, first, patched_code=fix)
    families = text_string_to_metric_families(http.get("/metrics").text)
    seen = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    for status in ("graded", "invalid_python", "lookup"):
        assert seen["patchbench_steps_total", status] == 1
    assert seen["patchbench_grading_seconds_count",] == 2
    assert (seen["patchbench_open_episodes",], seen["patchbench_queue_depth",]) == (1, 0)


def test_a_step_logs_one_line_without_the_patch(server, http, buggy):
    episode_id = start(http, episode_id="logged\nstep episode=forged")
    play(http, episode_id, patched_code=buggy + "# private remark\n")
    (line,) = [line for line in server.log.splitlines() if "logged" in line or "forged" in line]
    assert 'task="medium_01" n=1 status=graded reward=0.5' in line
    assert "private remark" not in server.log
