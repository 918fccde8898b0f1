import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.testclient import WebSocketDenialResponse

from patchbench.limits import BODY_BYTES

POSTS = ["/reset", "/step", "/grade", "/patchbench/task", "/patchbench/task_range"]


@pytest.mark.parametrize(
    ("route", "body", "named"),
    [
        ("/reset", {"taskid": "easy_01"}, "taskid"),
        ("/reset", {"seed": "7"}, "seed"),
        ("/reset", {"seed": True}, "seed"),
        ("/reset", {"episode_id": "x" * 256}, "episode_id"),
        ("/reset", {"reward_mode": "generous"}, "shaped"),
        ("/reset?task_id=easy_01", {}, "task_id"),
        ("/step", {"action": {"patch": ""}}, "action.patch"),
        ("/step", {"action": {"patched_code": 1}}, "action.patched_code"),
        ("/step", {"action": {"give_up": True}, "episode": "a"}, "episode"),
        ("/step", {"diff": "", "give_up": True}, "diff and give_up"),
        ("/step", {}, "patched_code"),
        ("/step?episode=a", {"give_up": True}, "episode"),
        ("/step?episode_id=a&episode_id=b", {"give_up": True}, "episode_id"),
        ("/step?episode_id=a", {"give_up": True, "episode_id": "b"}, "episode_id"),
        ("/grade", {"item": []}, "items"),
        ("/patchbench/task", {"split": "core"}, "index"),
    ],
)
def test_a_malformed_request_names_its_field(http, route, body, named):
    answer = http.post(route, json=body)
    assert answer.status_code == 422
    assert named in answer.json()["detail"]


@pytest.mark.parametrize("route", POSTS)
@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"\xff\xfe\xfd",
        b'{"seed": NaN}',
        b'{"\\ud800": 1}',
        b"[" * 100_000,
        b"9" * 5000,
    ],
    ids=lambda body: repr(body[:12]),
)
def test_awkward_json_is_refused(http, route, body):
    assert http.post(route, content=body).status_code == 422


@pytest.mark.parametrize(
    "code", ["x = '\ud800'", "\0", "(" * 100_000], ids=lambda code: ascii(code[:6])
)
def test_awkward_source_is_just_invalid_python(http, code):
    http.post("/reset", json={"episode_id": "awkward"})
    answer = http.post("/step?episode_id=awkward", content=json.dumps({"patched_code": code}))
    assert answer.json()["observation"]["info"]["status"] == "invalid_python"


def test_a_body_is_taken_up_to_the_limit_however_it_is_sent(http):
    full = b"{}".ljust(BODY_BYTES)
    assert http.post("/reset", content=full).status_code == 200
    assert http.post("/reset", content=iter([full[:9], full[9:]])).status_code == 200
    assert http.post("/reset", content=full + b" ").status_code == 413
    assert http.post("/reset", content=iter([full, b" "])).status_code == 413


TEXT = st.text(st.characters(exclude_categories=()), max_size=8) | st.sampled_from(
    ["fuzz", "core", "medium_01", "buggy_code.py", "buggy_code.py:9-1", "2.0", "tools/call", "read"]
)
KEYS = st.sampled_from(
    [
        "action",
        "items",
        "task_id",
        "split",
        "index",
        "seed",
        "start",
        "stop",
        "episode_id",
        "request_id",
        "reward_mode",
        "timeout_s",
        "patched_code",
        "path",
        "files",
        "diff",
        "edits",
        "search",
        "replace",
        "read",
        "give_up",
        "metadata",
        "jsonrpc",
        "id",
        "method",
        "params",
        "name",
        "arguments",
        "session_id",
    ]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS | TEXT, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(route=st.sampled_from([*POSTS, "/mcp"]), body=st.dictionaries(KEYS, VALUES, max_size=2))
def test_no_body_earns_a_server_error(http, route, body):
    if route == "/step":
        http.post("/reset", json={"episode_id": "fuzz"})
        route += "?episode_id=fuzz"
    assert http.post(route, content=json.dumps(body)).status_code in (200, 404, 409, 422)


@pytest.fixture
def locked(serve, monkeypatch):
    monkeypatch.setenv("PATCHBENCH_API_KEY", "sesame")
    return serve()


@pytest.mark.parametrize(
    "token", [b"", b"Bearer wrong", b"sesame", b"Basic sesame", b"Bearer \xff"]
)
def test_only_health_and_the_page_load_without_the_key(locked, token):
    headers = {"authorization": token}
    for path in ("/", "/state", "/schema", "/docs", "/metrics", "/web/episode", "/web/file"):
        assert locked.get(path, headers=headers).status_code == 401
    for path in [*POSTS, "/mcp"]:
        assert locked.post(path, headers=headers).status_code == 401
    for path in ("/health", "/web", "/web/static/page.js"):
        assert locked.get(path, headers=headers).status_code == 200


def test_a_websocket_needs_the_key_too(locked):
    for path in ("/ws", "/mcp"):
        with pytest.raises(WebSocketDenialResponse) as denial, locked.websocket_connect(path):
            pass
        assert denial.value.status_code == 401
    right = {"authorization": "bearer sesame"}
    assert locked.post("/reset", headers=right).status_code == 200
    with locked.websocket_connect("/ws", headers=right) as socket:
        socket.send_json({"type": "reset"})
        assert socket.receive_json()["type"] == "observation"
