import pytest

EPISODE = {"episode_id": "visitor"}


def test_the_page_is_given_each_visible_test_and_the_current_files(http, buggy):
    http.post("/reset", json={**EPISODE, "task_id": "medium_01"})
    http.post("/step", json={**EPISODE, "patched_code": f"{buggy}# mine\n"})
    overview = http.get("/web/episode", params=EPISODE).json()
    assert overview["editable"] == ["buggy_code.py"]
    assert sorted(test["passed"] for test in overview["tests"]) == [False] * 2 + [True] * 10
    shown = http.get("/web/file", params={**EPISODE, "path": "buggy_code.py"})
    assert shown.json() == {"text": f"{buggy}# mine\n"}


@pytest.mark.parametrize("path", ["reference_code.py", "probes.py", "build.json", "../task.json"])
def test_the_reference_and_the_hidden_checks_stay_on_the_server(http, path):
    http.post("/reset", json={**EPISODE, "task_id": "medium_01"})
    assert http.get("/web/file", params={**EPISODE, "path": path}).status_code == 404


def test_the_editor_serves_its_front_end_and_no_file(http, tmp_path):
    decoy = tmp_path / "decoy.txt"
    decoy.write_text("decoy")
    editor = "/web/static/editor"
    assert "default-src 'self'" in http.get(f"{editor}/").headers["content-security-policy"]
    climb = "%2e%2e/" * 12
    for path in (f"gradio_api/file={decoy}", f"assets/{climb}{decoy}", "assets/none", "static/js"):
        assert http.get(f"{editor}/{path}").status_code in (403, 404)
    assert http.post(f"{editor}/gradio_api/upload", files={"files": b"decoy"}).status_code == 404
    assert http.get(f"/web/static/{climb}{decoy}").status_code == 404
