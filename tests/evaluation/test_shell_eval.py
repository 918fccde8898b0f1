"""`patchbench eval --shell` against scripted endpoints, with the real shell and grader."""

import json
import os
from contextlib import nullcontext

import pytest
from docker_host import without_namespaces
from scripted_endpoint import completion, failure, in_order, tool_calls

from patchbench import load_task
from patchbench.cli import main
from patchbench.evaluation.folder import read_run
from patchbench.evaluation.summary import summarize
from patchbench.limits import EMPTY_REPLIES_IN_A_ROW, IDLE_TURNS
from patchbench.tasks.index import open_index
from patchbench.workspace import Workspace

FIX = "sed -i 's/+/*/' buggy_code.py"
DIFF = (
    "--- a/buggy_code.py\n+++ b/buggy_code.py\n@@ -1,2 +1,2 @@\n def double(x):\n"
    "-    return x + 2\n+    return x * 2\n"
)


def bash(command):
    return f"Next:\n\n```bash\n{command}\n```\n"


def editor(command, **arguments):
    return "str_replace_editor", {"command": command, "path": "/testbed/buggy_code.py", **arguments}


@pytest.fixture
def commands_run(monkeypatch):
    """Each command that really ran, with its folder."""
    ran, run = [], Workspace.run

    def noted(workspace, command, seconds):
        with workspace.folder() as folder:
            ran.append((command, folder))
        return run(workspace, command, seconds)

    monkeypatch.setattr(Workspace, "run", noted)
    return ran


@pytest.fixture
def evaluate(endpoint, make_task, tasks_dir, tmp_path):
    """Play the task `demo`, which has one step unless said otherwise, and return the episode."""

    def evaluate(*options, max_steps=1):
        if not (tasks_dir / "demo").exists():
            make_task(max_steps=max_steps)
        main(["eval", "--shell", "--tasks", str(tasks_dir), "--out", str(out), *options])
        return read_run(out).episodes[0]

    out = evaluate.out = tmp_path / "run"
    return evaluate


@pytest.fixture(params=[nullcontext, without_namespaces], ids=["namespaces", "docker"])
def host(request):
    with request.param():
        yield


def test_a_model_explores_edits_and_submits_in_text(endpoint, evaluate, commands_run):
    look = "python -m pytest -q # <b>"
    endpoint.script = in_order(bash(look), "Hmm.", bash(FIX), "SUBMIT")
    episode = evaluate()
    assert (episode.solved, episode.steps, episode.diff) == (True, 1, DIFF)
    assert [turn.exit_code for turn in episode.turns] == [1, None, 0, None]
    assert [turn.diff for turn in episode.turns] == ["", "", DIFF, ""]
    assert "1 failed" in endpoint.requests[1].messages[-1]["content"]
    assert not os.path.exists(commands_run[0][1])
    assert json.loads((evaluate.out / "run.json").read_text())["format"] == 2
    assert main(["report", str(evaluate.out)]) == 0
    page = (evaluate.out / "report.html").read_text()
    assert "python -m pytest -q # &lt;b&gt;" in page and "exit code 1" in page
    assert "+    return x * 2" in page.partition("Final diff")[2].partition("Prompt")[0]


def test_the_four_tools_are_offered_and_every_call_is_answered_in_order(endpoint, evaluate):
    patch = (
        "*** Begin Patch\n*** Update File: buggy_code.py\n@@\n-    return x + 2\n"
        "+    return x * 2\n*** End Patch"
    )
    endpoint.script = in_order(
        tool_calls(
            editor("str_replace", old_str="x + 2", new_str="x - 2"),
            ("bash", {"command": "cat buggy_code.py"}),
            editor("undo_edit"),
            editor("view"),
            ("browse", {}),
            ("bash", '{"command": "rm bug'),
        ),
        tool_calls(("apply_patch", {"input": patch}), ("submit", "")),
    )
    episode = evaluate("--tools")
    assert (episode.solved, episode.steps, episode.diff) == (True, 1, DIFF)
    request = endpoint.requests[1]
    offered = [tool["function"]["name"] for tool in request.body["tools"]]
    assert offered == ["bash", "str_replace_editor", "apply_patch", "submit"]
    assert "SUBMIT" not in request.text
    answers = request.messages[3:]
    assert [answer["tool_call_id"] for answer in answers] == [f"id{n}" for n in range(6)]
    expected = ["edited", "x - 2", "undone", "x + 2", "no tool 'browse'", "not JSON"]
    assert all(text in each["content"] for text, each in zip(expected, answers, strict=True))


@pytest.mark.parametrize(
    ("replies", "end", "submits"),
    [
        ([bash(FIX), "I am done."], "solved", 1),
        ([bash(FIX), completion("```bash\nls", "length")], "solved", 1),
        ([bash("sed -i 's/+/-/' buggy_code.py"), ""], "stopped", 1),
        ([bash("touch notes.txt"), "I am done."], "stopped", 0),
        ([bash("echo '(' >> buggy_code.py"), "SUBMIT", "I am done."], "stopped", 0),
    ],
)
def test_a_model_that_stops_has_its_changes_submitted_once(
    endpoint, evaluate, replies, end, submits
):
    endpoint.script = in_order(*replies)
    episode = evaluate(max_steps=5)
    assert (episode.end, episode.error) == (end, None)
    assert summarize(read_run(evaluate.out))["automatic_submits"] == submits
    assert len(endpoint.requests) == len(replies) - 1 + EMPTY_REPLIES_IN_A_ROW


def test_a_model_is_told_that_files_which_do_not_compile_stay_as_they_are(endpoint, evaluate):
    endpoint.script = in_order(bash("echo '(' >> buggy_code.py"), "SUBMIT")
    assert "stay as you left them" in evaluate().turns[1].feedback


def test_a_model_that_calls_no_tool_is_pointed_to_submit(endpoint, evaluate):
    endpoint.script = in_order("I am done.", "GIVE UP")
    feedback = evaluate("--tools").turns[0].feedback
    assert "`submit`" in feedback and "test_three" not in feedback


def test_nothing_is_submitted_for_a_model_that_gave_up(endpoint, evaluate):
    endpoint.script = in_order(bash(FIX), "GIVE UP")
    episode = evaluate()
    assert (episode.end, episode.score, episode.diff) == ("gave_up", 0, "")


@pytest.mark.parametrize(
    "wasteful",
    [
        bash("git checkout ."),
        "READ: buggy_code.py",
        "buggy_code.py\n<<<<<<< SEARCH\nnowhere\n=======\nanything\n>>>>>>> REPLACE\n",
    ],
)
def test_the_last_step_is_kept_for_a_submit(endpoint, evaluate, monkeypatch, wasteful):
    for module in ("episode", "evaluation.shell"):
        monkeypatch.setattr(f"patchbench.{module}.FREE_COMMANDS", 1)
        monkeypatch.setattr(f"patchbench.{module}.FREE_LOOKUPS", 0)
    endpoint.script = in_order(bash(FIX), wasteful)
    episode = evaluate()
    assert (episode.solved, episode.turns[-1].automatic) == (True, True)


def test_turns_that_spend_nothing_come_to_an_end(endpoint, evaluate):
    endpoint.script = in_order(
        tool_calls(("bash", {"command": FIX})), tool_calls(*[editor("view")] * 100)
    )
    episode = evaluate("--tools")
    assert episode.solved and len(episode.turns) == 1 + IDLE_TURNS + 1


def test_resuming_runs_no_command_again_and_restores_the_files(
    endpoint, evaluate, commands_run, host
):
    noise = "head -c 9 /dev/urandom"
    make = (
        f"{noise} > /tmp/a; {noise} > b.bin; mkdir -p d/e; ln -s ../b.bin d/link; chmod +x b.bin; "
        "rm draft.txt; git stash -q; git stash apply -q; echo $RANDOM"
    )
    show = "cksum /tmp/a d/link; stat -c '%n %a' b.bin d/e; ls; git stash list; cat buggy_code.py"
    before = [
        editor("str_replace", old_str="x + 2", new_str="x * 2"),
        editor("str_replace", old_str="x * 2", new_str="x * 3"),
        editor("create", path="draft.txt", file_text="gone soon\n"),
        ("bash", {"command": make}),
        ("submit", {}),
        ("bash", {"command": show}),
    ]
    after = [("bash", {"command": show}), editor("undo_edit"), ("submit", {})]
    endpoint.script = in_order(tool_calls(*before), failure(401), tool_calls(*after))
    assert evaluate("--tools", max_steps=3).error.kind == "endpoint"
    episode = evaluate("--tools")
    assert [command for command, _ in commands_run] == [make, show, show]
    assert not any(os.path.exists(folder) for _, folder in commands_run)
    assert len(endpoint.requests) == 3 and endpoint.requests[1].body == endpoint.requests[2].body
    shown = episode.turns[5].output
    assert episode.turns[6].output == shown and "stash@{0}" in shown and "b.bin 755" in shown
    assert (episode.solved, episode.steps, episode.prompt_tokens) == (True, 2, 200)


@pytest.mark.parametrize("told", [True, False])
def test_a_long_transcript_loses_old_outputs_first(endpoint, evaluate, told):
    asked = []

    def script(request):
        if len(json.dumps([request.messages, request.body["tools"]])) > 3 * (4000 - 500):
            return failure(400, "Input tokens exceed the configured limit of 4000 tokens.")
        asked.append(request)
        command = f"seq {len(asked)}000 {len(asked)}300 # {'thought ' * 60}"
        return tool_calls(("bash", {"command": command})) if len(asked) < 16 else "GIVE UP"

    endpoint.script = script
    episode = evaluate("--tools", "--max-tokens", "500", *["--context", "4000"] * told)
    assert episode.end == "gave_up" and (len(endpoint.requests) == 16) == told
    replies = [turn.reply for turn in episode.turns]
    assert next(reply for reply in replies if reply.shortened).dropped == 0 < replies[-1].dropped
    for number, request in enumerate(asked[1:], 1):
        assert "It gives wrong answers." in request.messages[1]["content"]
        roles = [message["role"] for message in request.messages[2:]]
        assert roles == ["assistant", "tool"] * (len(roles) // 2)
        assert f"\n{number}150\n" in request.messages[-1]["content"]


def test_a_host_with_no_shell_is_refused_before_anything_is_paid(
    endpoint, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr("patchbench.workspace.shell_support", lambda: "bash is not installed")
    assert main(["eval", "--shell", "--out", str(tmp_path / "run")]) == 2
    assert "bash is not installed" in capsys.readouterr().err
    assert not endpoint.requests and not (tmp_path / "run").exists()


def test_the_final_diff_has_added_and_removed_files_and_nothing_that_was_left_out(
    endpoint, tmp_path
):
    task = load_task(open_index().entry_at("cross_file", 0).id)
    old, test = next(iter(task.bug)), next(iter(task.project.readable))
    endpoint.script = in_order(bash(f"mv {old} moved.py; echo >> {test}"), "SUBMIT", "GIVE UP")
    assert main(["eval", "--shell", "--task", task.id, "--out", str(tmp_path)]) == 0
    [episode] = read_run(tmp_path).episodes
    assert f"--- a/{old}\n+++ /dev/null\n" in episode.diff
    assert "--- /dev/null\n+++ b/moved.py\n" in episode.diff
    assert f"+++ b/{test}" in episode.turns[0].diff and f"+++ b/{test}" not in episode.diff
