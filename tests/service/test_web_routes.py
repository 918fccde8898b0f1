import re

import pytest

EPISODE = {"episode_id": "visitor"}


def test_the_page_is_given_each_visible_test_and_the_current_files(http, buggy):
    http.post("/reset", json={**EPISODE, "task_id": "medium_01"})
    http.post("/step", json={**EPISODE, "request_id": "7", "patched_code": f"{buggy}# mine\n"})
    overview = http.get("/web/episode", params=EPISODE).json()
    assert sorted(test["passed"] for test in overview["tests"]) == [False] * 2 + [True] * 10
    assert (overview["sources"], overview["support"]) == (["buggy_code.py"], ["test_code.py"])
    assert (overview["step_number"], overview["last_request_id"]) == (1, "7")
    [change] = overview["changed"]
    assert (change["path"], change["state"]) == ("buggy_code.py", "edited")
    shown = http.get("/web/file", params={**EPISODE, "path": "buggy_code.py"}).json()
    assert (shown["text"], shown["original"]) == (f"{buggy}# mine\n", buggy)
    assert (shown["version"], shown["is_protected"]) == (change["version"], False)


@pytest.mark.parametrize("path", ["reference_code.py", "probes.py", "build.json", "../task.json"])
def test_the_reference_and_the_hidden_checks_stay_on_the_server(http, path):
    http.post("/reset", json={**EPISODE, "task_id": "medium_01"})
    assert http.get("/web/file", params={**EPISODE, "path": path}).status_code == 404


@pytest.mark.parametrize("page", ["/web", "/docs", "/redoc"])
def test_a_page_loads_only_files_that_this_server_has(http, page):
    answer = http.get(page)
    assert "default-src 'self'" in answer.headers["content-security-policy"]
    addresses = re.findall(r'<(?:script|link|img)\b[^>]*(?:src|href)="([^"]+)"', answer.text)
    assert any(address.endswith(".js") for address in addresses)
    for address in addresses:
        assert address.startswith("web/static/")
        version = http.get(f"/{address}").raise_for_status().headers["etag"]
        assert http.get(f"/{address}", headers={"if-none-match": version}).status_code == 304


@pytest.mark.parametrize("folder", ["/web/static", "/web/static/monaco", "/web/static/docs"])
def test_the_static_routes_serve_nothing_outside_their_folders(http, tmp_path, folder):
    decoy = tmp_path / "decoy.txt"
    decoy.write_text("decoy")
    for path in ("%2e%2e/" * 12 + str(decoy), decoy, "%2e%2e/__init__.py", "", "%00", "x" * 5000):
        assert http.get(f"{folder}/{path}").status_code == 404
