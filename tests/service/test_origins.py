"""Every request goes to the test's own server. Only its headers name another."""

import socket
from urllib.parse import urlsplit

import pytest
from starlette.testclient import TestClient
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from patchbench.errors import InputError
from patchbench.service.app import create_app

HERE, THERE = "127.0.0.1:7860", "bench.example"
PROXIED = {"x-forwarded-for": "203.0.113.7"}
SAME_SITE = {"sec-fetch-site": "same-origin"}


@pytest.fixture
def status(grader, monkeypatch):
    """The status of a request to a fresh app, which it reaches at the address `at`."""

    def ask(headers, path="/reset", *, at=HERE, allowed="", key="", **options):
        monkeypatch.setenv("PATCHBENCH_ALLOWED_HOSTS", allowed)
        monkeypatch.setenv("PATCHBENCH_API_KEY", key)
        client = TestClient(create_app(grader=grader, **options), base_url=f"http://{at}")
        method = "POST" if path == "/reset" else "GET"
        return client.request(method, path, headers=headers).status_code

    return ask


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://evil.example"},
        {"origin": "null"},
        {"origin": "null", **SAME_SITE},
        {"origin": ""},
        {"origin": "http://["},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "http://127.0.0.1.evil.example"},
        {"origin": "http://localhost@evil.example"},
        {"origin": "chrome-extension://abcdef"},
        {"origin": "https://evil.example", "sec-fetch-site": "cross-site", **PROXIED},
        {"host": "evil.example"},
        {"host": "localhost.evil.example:7860"},
        {"host": "evil.example", "x-forwarded-host": "localhost"},
        {"host": "evil.example:7860", "origin": "http://evil.example:7860"},
        {"host": "evil.example:7860", "origin": "http://evil.example:7860", **PROXIED},
        {"host": "evil.example:7860", "origin": "https://evil.example:7860"},
    ],
    ids=str,
)
def test_another_sites_page_is_refused(http, headers):
    for path in ("/reset?episode_id=a", "/step", "/grade", "/mcp"):
        answer = http.post(path, headers=headers)
        assert answer.status_code == 403
        assert "PATCHBENCH_ALLOWED_HOSTS" in answer.json()["detail"]


def test_a_rebinding_page_reads_no_file_even_with_a_proxys_headers(http):
    http.post("/reset", json={"episode_id": "private", "task_id": "medium_01"})
    path, rebound = "/web/file?episode_id=private&path=test_code.py", {"host": "evil.example"}
    assert http.get("/state", headers=rebound).status_code == 403
    assert http.get(path, headers=rebound | PROXIED).status_code == 403
    assert http.get(path, headers=rebound | PROXIED | SAME_SITE).status_code == 200


@pytest.mark.parametrize("path", ["/ws", "/mcp"])
def test_a_websocket_is_held_to_the_same_rule(server, path):
    address = urlsplit(server.url)

    def shake_hands(name, origin):
        with (
            socket.create_connection((address.hostname, address.port)) as ours,
            connect(f"ws://{name}:{address.port}{path}", sock=ours, origin=origin),
        ):
            pass

    shake_hands("localhost", f"http://localhost:{address.port}")
    for name, origin in [
        ("localhost", "https://evil.example"),
        ("localhost", "null"),
        ("evil.example", f"http://evil.example:{address.port}"),
    ]:
        with pytest.raises(InvalidStatus, match="403"):
            shake_hands(name, origin)


FRIENDS = {
    "curl": {},
    "our page": {"host": HERE, "origin": f"http://{HERE}"},
    "our page by its other name": {"host": HERE, "origin": "http://localhost:7860"},
    "our page over IPv6": {"host": "[::1]:7860", "origin": "http://[::1]:7860"},
    "an SSH tunnel": {"host": "LOCALHOST:9000", "origin": "http://localhost:9000"},
    "a container calling its host": {"host": "host.docker.internal:7860"},
    "curl by a proxy that keeps the Host": {"host": THERE, **PROXIED},
    "a page by that proxy": {"host": THERE, "origin": f"https://{THERE}", **PROXIED},
    "a page by a proxy that moves the Host": {
        "origin": f"http://{THERE}",
        "x-forwarded-host": THERE,
    },
    "a page by a proxy that adds nothing": {"origin": f"https://{THERE}", **SAME_SITE},
}


@pytest.mark.parametrize("friend", FRIENDS)
def test_the_servers_own_callers_need_no_setting(http, friend):
    assert http.post("/reset", headers=FRIENDS[friend]).status_code == 200


@pytest.mark.parametrize("where", [{"at": "172.17.0.2:7860"}, {"public": True}], ids=str)
def test_a_container_or_a_space_goes_by_any_name_but_serves_only_its_own_page(status, where):
    assert (
        status({"host": "me-bench.hf.space", "origin": "https://me-bench.hf.space"}, **where) == 200
    )
    assert status({"host": "patchbench:7860"}, **where) == 200
    assert status({"host": "localhost:7860", "origin": "https://evil.example"}, **where) == 403
    assert status({"host": "evil.example"}, allowed="localhost", **where) == 403


def test_the_setting_names_the_server(status):
    allowed = f"other.example, https://{THERE.upper()}:8443/"
    assert status({"host": THERE, "origin": f"http://{THERE}"}, allowed=allowed) == 200
    assert status({"origin": f"http://{THERE}"}, allowed=allowed) == 200
    assert status({"origin": f"http://evil.{THERE}"}, allowed=allowed) == 403
    with pytest.raises(InputError, match="PATCHBENCH_ALLOWED_HOSTS"):
        status({}, allowed="*")


def test_with_a_key_the_key_alone_decides(status):
    foreign = {"host": THERE, "origin": "https://elsewhere.example"}
    assert status(foreign, key="sesame") == 401
    assert status(foreign | {"authorization": "Bearer sesame"}, key="sesame") == 200
