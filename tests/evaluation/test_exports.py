"""Predictions in, and runs out: for fine-tuning, for SWE-bench's tools, and as lists of tasks."""

import json

import pytest
from scripted_endpoint import in_order, tool_calls

from patchbench.cli import main

FIX = (
    "--- a/buggy_code.py\n+++ b/buggy_code.py\n@@ -2 +2 @@\n-    return x + 2\n+    return x * 2\n"
)
RIGHT = "```python\ndef double(x):\n    return x * 2\n```"
DIFFS = {
    "right": FIX,
    "wrong": FIX.replace("*", "-"),
    "null": None,
    "stale": FIX.replace("+ 2", "- 7"),
}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(line):
        code = main(line.split())
        return code, *capsys.readouterr()

    return command


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_predictions_make_a_run_that_exports_as_it_came(run, make_task, tmp_path):
    for name in (*DIFFS, "unpredicted"):
        make_task(name)
    rows = [
        {"instance_id": i, "model_patch": d, "model_name_or_path": "m"} for i, d in DIFFS.items()
    ]
    text = "\n".join([*map(json.dumps, rows), "{", '{"instance_id": "x", "model_patch": ""}'])
    (tmp_path / "p").write_text(text)
    code, out, err = run("eval --predictions p --tasks tasks --out run")
    assert code == 0 and out.startswith("m: 4 episodes")
    assert "line 5: it is not valid JSON" in err and "1 prediction, such as x" in err
    figures = json.loads(run("report run --json")[1])
    assert figures["tasks"]["right"] == {"attempts": 1, "solved": 1, "mean_score": 1.0}
    assert (figures["task_count"], figures["solved"], figures["mean_steps"]) == (4, 1, 1)

    run("export run --as swebench-report --out report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    kinds = {"resolved": "right", "unresolved": "wrong", "empty_patch": "null", "error": "stale"}
    assert {kind: report[f"{kind}_ids"] for kind in kinds} == {k: [v] for k, v in kinds.items()}
    run("export run --as predictions --out again --solved")
    assert [row["instance_id"] for row in lines(tmp_path / "again")] == ["right"]
    run("eval --predictions again --tasks tasks --out second")
    assert json.loads(run("report second --json")[1])["solve_rate"] == 1

    (tmp_path / "p").write_text(text.replace("x - 2", "2 * x"))
    code, _, err = run("eval --predictions p --tasks tasks --out run")
    assert code == 2 and "the predictions have changed" in err
    assert run("export run --as messages --out run/episodes.jsonl")[0] == 2


@pytest.mark.parametrize("options", ["", "--tools", "--shell --tools"])
def test_messages_are_the_last_request_and_its_reply(run, make_task, endpoint, tmp_path, options):
    make_task()
    sed = ("bash", {"command": "sed -i 's/+/*/' buggy_code.py"})
    reads = tool_calls(("read", {"path": "buggy_code.py"}), ("search", {"text": "x"}))
    replies = {"": ["READ: test_code.py", RIGHT], "--tools": [reads, RIGHT]}
    shell = [tool_calls(("bash", {"command": "ls"}), sed), tool_calls(("submit", {}))]
    endpoint.script = in_order(*replies.get(options, shell))
    assert run(f"eval --tasks tasks --out run {options}")[0] == 0
    run("export run --as messages --out m --solved")
    [row], last = lines(tmp_path / "m"), endpoint.requests[-1]
    assert row["messages"][:-1] == last.messages and row["messages"][-1]["role"] == "assistant"
    assert row.get("tools") == last.body.get("tools")
    assert (row["task_id"], row["solved"], row["score"]) == ("demo", True, 1.0)


@pytest.mark.parametrize("form", ["", "--json"])
def test_tasks_solved_only_sometimes_are_listed_for_eval(run, make_task, endpoint, tmp_path, form):
    for name in ("always", "sometimes", "never"):
        make_task(name, description=name)
    tries = iter([RIGHT, "GIVE UP"])
    replies = {
        "always": lambda: RIGHT,
        "sometimes": lambda: next(tries),
        "never": lambda: "GIVE UP",
    }
    endpoint.script = lambda request: replies[request.messages[1]["content"].split()[2]]()
    run("eval --tasks tasks --out run --attempts 2")
    listed = run(f"tasks list --tasks tasks --run run --solve-rate 0.1 0.9 {form}")[1]
    (tmp_path / "list").write_text(listed)
    run("eval --tasks tasks --task-list list --agent reference --out next")
    assert list(json.loads(run("report next --json")[1])["tasks"]) == ["sometimes"]
    assert run("tasks list --tasks tasks --solve-rate 0.1 0.9")[0] == 2
