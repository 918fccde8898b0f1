"""Commands, ungraded edits and `submit`, and how they share one set of files with patches."""

import gc
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from live_server import wait_until
from pydantic import ValidationError
from worked import BUGGY, HIDDEN_FAILS, ONE_OF_TWO, SOLVED

from patchbench import PatchBenchAction, PatchBenchEnv, environment, episode, load_task
from patchbench.errors import EpisodeError, InputError, SandboxError, UnmetNeedError
from patchbench.grading.grader import Grader
from patchbench.verdict import Verdict
from patchbench.workspace import CommandResult, Workspace


@pytest.fixture
def env():
    env = PatchBenchEnv()
    env.reset(task_id="medium_01")
    yield env
    env.close()


def step(env, timeout_s=None, **fields):
    return env.step(PatchBenchAction(**fields), timeout_s)


def writing(text, path="buggy_code.py"):
    return f"cat > {path} <<'END'\n{text}END"


def folder_of(env):
    with env.episode.workspace.folder() as path:
        return path


def cost(obs):
    return obs.reward, obs.step_number, obs.info["status"]


def test_a_command_is_free_and_leaves_the_score_of_the_last_graded_code(env):
    graded = step(env, patched_code=ONE_OF_TWO)
    obs = step(env, bash=f"{writing(SOLVED)}\necho out; echo err >&2; exit 3")
    assert (cost(obs), obs.test_output, obs.info["exit_code"]) == ((0, 1, None), "out\nerr\n", 3)
    assert (obs.buggy_code, obs.done, obs.info["ungraded"]) == (SOLVED, False, True)
    for key in ("score", "tests_passing", "hidden_passing"):
        assert obs.info[key] == graded.info[key]
    obs = step(env, submit=True)
    assert (cost(obs), obs.info["end"]) == ((0.9375, 2, "graded"), "solved")
    assert (obs.info["exit_code"], obs.info["ungraded"], obs.buggy_code) == (None, False, SOLVED)


def test_commands_edits_and_lookups_see_the_same_files(env):
    assert cost(step(env, files={"notes/a.txt": "first\n"}, grade=False)) == (0, 0, None)
    obs = step(env, bash="cat notes/a.txt; echo second > b.txt")
    assert obs.test_output == "first\n"
    assert obs.paths == ["b.txt", "buggy_code.py", "notes/a.txt", "test_code.py"]
    assert "second" in step(env, read="b.txt").test_output
    assert "b.txt:1" in step(env, search="second").test_output
    step(env, edits=[{"path": "b.txt", "search": "second", "replace": "third"}], grade=False)
    assert step(env, files={"notes/a.txt": None}, grade=False).test_output == "Removed notes/a.txt."
    step(env, patched_code=ONE_OF_TWO)
    assert (
        step(env, bash="cat b.txt buggy_code.py notes/* 2>&-").test_output == f"third\n{ONE_OF_TWO}"
    )


def test_only_changes_that_would_count_are_called_ungraded(env):
    assert not step(env, files={"scratch.py": "1", "test_code.py": ""}, grade=False).info[
        "ungraded"
    ]
    assert step(env, patched_code=SOLVED, grade=False).info["ungraded"]
    assert not step(env, patched_code=BUGGY, grade=False).info["ungraded"]


def test_what_is_done_to_the_tests_is_left_out_and_listed(env):
    step(
        env, bash=": > test_code.py; touch conftest.py; ln -s buggy_code.py link; mkdir __pycache__"
    )
    obs = step(env, submit=True)
    assert (obs.reward, obs.info["tests_failing"]) == (0.5, 2)
    assert obs.info["ignored"] == ["conftest.py", "link", "test_code.py"]
    assert step(env, read="test_code.py").info["ignored"] == []


def test_a_diff_is_graded_without_its_part_for_the_tests(env):
    diff = (
        "--- /dev/null\n+++ b/conftest.py\n@@ -0,0 +1 @@\n+import os\n"
        "--- a/buggy_code.py\n+++ b/buggy_code.py\n@@ -1 +1 @@\n"
        '-"""Parse one row of a CSV file."""\n+"""Parse a row."""\n'
    )
    obs = step(env, diff=diff)
    assert (cost(obs), obs.info["ignored"]) == ((0.5, 1, "graded"), ["conftest.py"])
    assert obs.buggy_code.startswith('"""Parse a row.') and "conftest.py" not in obs.paths


def test_a_patch_is_graded_together_with_the_work_before_it(env):
    task = load_task("cross_file_01")
    first, second = task.bug
    env.reset(task_id=task.id)
    step(env, bash=writing(task.reference[first], first))
    assert step(env, patched_code=task.reference[second], path=second).info["end"] == "solved"


def test_a_patch_can_add_and_remove_a_source(env):
    task = load_task("cross_file_01")
    gone = next(iter(task.bug))
    added = f"{gone.rpartition('/')[0]}/extra.py"
    before = env.reset(task_id=task.id)
    obs = step(env, files={gone: None, added: "x = 1\n"})
    assert set(obs.paths) == {*before.paths, added} - {gone}
    assert obs.info["regressions"] > 0
    assert step(env, files={**task.reference, added: None}).info["end"] == "solved"


def test_code_that_does_not_compile_stays_after_a_submit_but_not_after_a_patch(env):
    step(env, bash=writing(HIDDEN_FAILS))
    obs = step(env, patched_code="def (\n")
    assert (cost(obs), obs.buggy_code) == ((0, 1, "invalid_python"), HIDDEN_FAILS)
    assert (
        step(env, bash="cat buggy_code.py; echo 'def (' > buggy_code.py").test_output
        == HIDDEN_FAILS
    )
    obs = step(env, submit=True)
    assert (cost(obs), obs.buggy_code) == ((0, 2, "invalid_python"), "def (\n")
    assert (obs.info["score"], obs.info["ungraded"]) == (0, True)


@pytest.mark.parametrize("damage", ["rm buggy_code.py", "ln -sf test_code.py buggy_code.py"])
def test_a_patch_mends_a_source_that_a_command_destroyed(env, damage):
    assert step(env, bash=damage).buggy_code == ""
    assert not step(env, submit=True).done
    obs = step(env, patched_code=SOLVED)
    assert (obs.info["end"], obs.info["ignored"], obs.buggy_code) == ("solved", [], SOLVED)


@pytest.mark.parametrize(
    "edit",
    [
        {"edits": [{"search": "no such text", "replace": ""}]},
        {"files": {"../outside.py": ""}},
        {"files": {".git/config": ""}},
        {"files": {"buggy_code.py/inside.py": ""}},
        {"no_action": "The reply held two commands."},
    ],
)
def test_an_ungraded_edit_that_does_not_apply_costs_no_step(env, edit):
    obs = step(env, **edit, grade=False)
    assert (cost(obs), obs.paths) == ((0, 0, "bad_edit"), ["buggy_code.py", "test_code.py"])


def test_the_first_250_commands_and_ungraded_edits_are_free(env):
    for _ in range(124):
        step(env, patched_code=BUGGY, grade=False)
        step(env, no_action="Unclear.", grade=False)
    assert [step(env, bash="true").step_number for _ in range(3)] == [0, 0, 1]
    assert step(env, read="test_code.py").step_number == 1
    ends = [step(env, patched_code=SOLVED, grade=False).info["end"] for _ in range(7)]
    assert ends == [None] * 6 + ["out_of_steps"]


def test_a_command_past_its_time_gives_its_output_so_far(env):
    obs = step(env, bash="echo begun; sleep 600", timeout_s=1.5)
    assert obs.info["exit_code"] == 124 and obs.test_output.startswith("begun\n")


@pytest.mark.parametrize(
    ("suite", "timeout_s", "seconds"), [(0, None, 60), (0, 900, 60), (80, None, 160), (80, 99, 99)]
)
def test_a_commands_time_follows_the_suites(env, monkeypatch, suite, timeout_s, seconds):
    monkeypatch.setattr(Workspace, "run", lambda _, command, given: CommandResult(str(given), 0))
    task = load_task("medium_01")
    env.start(replace(task, record=replace(task.record, seconds=suite)))
    assert float(step(env, bash="true", timeout_s=timeout_s).test_output) == seconds


@pytest.mark.parametrize("timeout_s", [0, -1, float("nan"), "5", True])
def test_a_time_that_is_no_time_is_refused(env, timeout_s):
    with pytest.raises(InputError, match="timeout_s"):
        step(env, bash="true", timeout_s=timeout_s)


def test_a_fault_of_the_host_costs_nothing(env, monkeypatch):
    def fail(*_):
        raise SandboxError("the disk is full")

    monkeypatch.setattr(episode, "FREE_COMMANDS", 0)
    with monkeypatch.context() as broken:
        broken.setattr(Workspace, "run", fail)
        broken.setattr(Workspace, "write", fail)
        seen = [
            step(env, bash="true"),
            step(env, patched_code=SOLVED, grade=False),
            step(env, patched_code=SOLVED),
        ]
        broken.setattr(Grader, "grade", lambda *_, **__: Verdict("grader_error"))
        seen.append(step(env, submit=True))
    for obs in seen:
        assert (cost(obs), obs.buggy_code, obs.info["score"]) == ((0, 0, "grader_error"), BUGGY, 0)
    assert "the disk is full" in seen[0].test_output


def test_a_task_that_this_host_cannot_run_is_refused_at_reset(env, monkeypatch):
    def lack(*_):
        raise UnmetNeedError("Python 3.8 is not installed")

    monkeypatch.setattr(Grader, "prepare", lack)
    with pytest.raises(UnmetNeedError):
        env.reset(task_id="easy_01")
    assert env.state.task_id == "medium_01"


def test_without_a_shell_only_bash_is_refused():
    env = PatchBenchEnv(shell=False)
    env.reset(task_id="medium_01")
    with pytest.raises(InputError, match="shell=False"):
        step(env, bash="true")
    step(env, patched_code=SOLVED, grade=False)
    assert cost(step(env, submit=True)) == (0.9375, 1, "graded")
    assert not env.episode.workspace.on_disk


def test_a_host_that_cannot_confine_a_command_says_why(env, monkeypatch):
    monkeypatch.setattr(environment, "shell_support", lambda: "Landlock is off")
    with pytest.raises(InputError, match="Landlock is off"):
        step(env, bash="true")


@pytest.mark.parametrize(
    "fields",
    [
        {"bash": "ls", "submit": True},
        {"submit": False},
        {"submit": 1},
        {"submit": True, "grade": False},
        {"bash": "ls", "path": "a"},
        {"diff": "", "grade": "no"},
        {"grade": False},
    ],
)
def test_a_muddled_action_is_refused(fields):
    with pytest.raises(ValidationError):
        PatchBenchAction(**fields)


@pytest.mark.parametrize("ending", ["give_up", "reset", "close", "drop"])
def test_the_folder_goes_with_the_episode(ending):
    env = PatchBenchEnv()
    env.reset(task_id="medium_01")
    step(env, bash="echo kept > notes.txt")
    folder = folder_of(env)
    assert os.path.isdir(folder)
    if ending == "give_up":
        step(env, give_up=True)
        assert env.episode.workspace.texts()["notes.txt"] == "kept\n"
    elif ending == "drop":
        del env
        gc.collect()
    else:
        getattr(env, ending)()
    assert not os.path.exists(folder)


def test_closing_ends_a_running_command(env):
    folder = folder_of(env)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(step, env, bash="touch begun; sleep 600")
        wait_until(lambda: os.path.exists(f"{folder}/testbed/begun"))
        env.close()
        assert running.result().info["exit_code"] == 137
    with pytest.raises(EpisodeError, match="reset"):
        step(env, submit=True)
