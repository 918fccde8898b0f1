"""The shell's adapter, called as GRPOTrainer calls it. The trainer itself is in tests/heavy."""

import asyncio
import inspect
import sys
from types import SimpleNamespace

import pytest

from patchbench.grading.grader import Grader
from patchbench.integrations.trl import ShellEnvironment, make_dataset
from patchbench.tools import FOR_SHELL
from patchbench.verdict import Verdict

FIX = "sed -i 's/+/*/' buggy_code.py"


@pytest.fixture
def row(make_task, tasks_dir):
    make_task(max_steps=2)
    return {"task_id": "demo", "tasks": str(tasks_dir), "prompt": []}


def together(*calls):
    async def gather():
        return await asyncio.gather(*calls)

    return asyncio.run(gather())


def test_the_public_methods_are_the_shells_tools_with_their_arguments():
    public = {name for name in vars(ShellEnvironment) if not name.startswith("_")}
    assert public == {"bash", "str_replace_editor", "apply_patch", "submit", "reset", "get_reward"}
    for tool in FOR_SHELL:
        parameters = inspect.signature(getattr(ShellEnvironment(), tool.name)).parameters
        required = [(name, each.default is each.empty) for name, each in parameters.items()]
        assert required == [(argument.name, argument.required) for argument in tool.arguments]


def test_calls_apply_in_order_and_work_that_was_never_submitted_counts(row):
    env = ShellEnvironment()
    env.reset(**row)
    *_, shown = together(
        env.bash("sleep 0.1; sed -i 's/+/-/' buggy_code.py"),
        env.str_replace_editor("str_replace", "buggy_code.py", old_str="x - 2", new_str="x * 2"),
        env.bash("cat buggy_code.py"),
    )
    assert "x * 2" in shown and env.get_reward() == env.get_reward() == 1.0
    env.reset(**row)
    assert env.get_reward() == 0.0
    env.reset(**row)
    _, submitted, late = together(env.bash(FIX), env.submit(), env.bash("git checkout ."))
    assert "solved" in submitted and "over" in late and env.get_reward() == 1.0


def test_a_grader_error_gives_no_reward(row, monkeypatch):
    monkeypatch.setattr(Grader, "grade", lambda *_, **__: Verdict("grader_error"))
    env = ShellEnvironment()
    env.reset(**row)
    together(env.bash(FIX), env.submit())
    assert env.get_reward() is None


def test_a_dataset_for_the_shell_names_its_tools_and_builds_no_environment(monkeypatch):
    datasets = SimpleNamespace(Dataset=SimpleNamespace(from_list=list))
    monkeypatch.setitem(sys.modules, "datasets", datasets)
    monkeypatch.setattr(Grader, "prepare", lambda *_: pytest.fail("it prepared a task"))
    prompt = make_dataset("core", shell=True)[0]["prompt"][-1]["content"]
    assert all(f"`{tool.name}`" in prompt for tool in FOR_SHELL) and "SUBMIT" not in prompt
