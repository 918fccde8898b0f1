"""The adapters, called as GRPOTrainer calls them. The trainer itself is in tests/heavy."""

import asyncio
import inspect
import sys
from types import SimpleNamespace

import pytest

from patchbench import load_task
from patchbench.cli import main
from patchbench.errors import EpisodeError, InputError, NotFoundError
from patchbench.grading.grader import Grader, shared_grader
from patchbench.integrations.trl import RepairEnvironment, make_dataset, patch_reward
from patchbench.tasks.index import open_index
from patchbench.verdict import Verdict

FIX = "def double(x):\n    return x * 2\n"
HALF_FIX = "def double(x):\n    return 6 if x == 3 else x + 2\n"
PROBES = """
from buggy_code import double

def probe_three():
    return double(3)

def probe_four():
    return double(4)
"""


class Unreliable(Grader):
    def grade(self, task, sources, client=None, on_progress=None):
        if "trip" in "".join(sources.values()):
            return Verdict("grader_error", output="The grader failed.")
        return shared_grader().grade(task, sources, client)


@pytest.fixture
def row(make_task, tasks_dir):
    make_task(probes=PROBES, max_steps=3, reward_mode="shaped")
    return {"task_id": "demo", "tasks": str(tasks_dir), "prompt": [], "category": "general"}


@pytest.fixture
def rows_as_dataset(monkeypatch):
    """The quick suite has no `datasets`, so the rows stay a list."""
    monkeypatch.setitem(
        sys.modules, "datasets", SimpleNamespace(Dataset=SimpleNamespace(from_list=list))
    )


def together(*calls):
    async def gather():
        return await asyncio.gather(*calls)

    return asyncio.run(gather())


def test_the_public_methods_are_four_async_tools_reset_and_get_reward():
    methods = inspect.getmembers(RepairEnvironment, inspect.isfunction)
    public = {n: inspect.iscoroutinefunction(m) for n, m in methods if not n.startswith("_")}
    tools = dict.fromkeys(["edit", "read", "search", "write"], True)
    assert public == {**tools, "reset": False, "get_reward": False}


def test_stalling_earns_nothing_and_the_final_code_earns_its_score(row):
    env = RepairEnvironment()
    assert env.reset(**row) is None
    together(*(env.write("buggy_code.py", "def double(x):\n    return x + 2\n") for _ in range(3)))
    assert env.get_reward() == 0.0
    env.reset(**row)
    together(env.write("buggy_code.py", HALF_FIX))
    assert env.get_reward() == 0.45
    env.reset(**row)
    assert env.get_reward() == 0.0


def test_calls_of_one_reply_apply_in_order_and_return_only_feedback(row):
    env = RepairEnvironment()
    env.reset(**row)
    shown, found, first, second, late = together(
        env.read("buggy_code.py"),
        env.search("double(3)"),
        env.edit([{"path": "buggy_code.py", "search": "x + 2", "replace": "x - 2"}]),
        env.edit([{"search": "x - 2", "replace": "x * 2"}]),
        env.write("buggy_code.py", ""),
    )
    assert "x + 2" in shown and "test_code.py" in found and "probes" not in found
    assert "test_three" in first and "It gives wrong answers" not in first
    assert "solved" in second and "episode is over" in late
    assert env.get_reward() == 1.0


def test_malformed_arguments_cost_a_step_and_say_why(row):
    env = RepairEnvironment()
    env.reset(**row)
    [answer] = together(env.edit([{"search": 1}]))
    assert "could not be applied" in answer and "Steps left: 2 of 3" in answer


def test_a_grader_error_gives_none_until_another_patch_is_graded(row):
    env = RepairEnvironment(Unreliable())
    env.reset(**row)
    together(env.write("buggy_code.py", "trip = 1"), env.read("buggy_code.py"))
    assert env.get_reward() is None
    together(env.write("buggy_code.py", FIX))
    assert env.get_reward() == 1.0


def test_a_refused_row_leaves_no_reward_of_the_last_one():
    env = RepairEnvironment()
    env.reset(task_id="easy_01")
    with pytest.raises(NotFoundError):
        env.reset(task_id="no_such_task")
    with pytest.raises(EpisodeError):
        env.get_reward()


def test_a_single_reply_earns_its_score(row):
    replies = {
        f"```python\n{FIX}```": 1.0,
        f"```python\n{HALF_FIX}```": 0.45,
        f"```python\n{FIX}": 0.0,
        "```python\ndef (\n```": 0.0,
        "READ: test_code.py": 0.0,
        "": 0.0,
        f"```python\n{FIX}trip = 1\n```": None,
    }
    columns = {name: [value] * len(replies) for name, value in row.items()}
    chats = [[{"role": "assistant", "content": reply}] for reply in replies]
    parts = [[{"role": "assistant", "content": [{"type": "text", "text": r}]}] for r in replies]
    for completions in (list(replies), chats, parts):
        rewards = patch_reward(completions=completions, grader=Unreliable(), **columns)
        assert rewards == list(replies.values())


def test_an_unknown_task_stops_the_training():
    with pytest.raises(NotFoundError):
        patch_reward([""], task_id=["no_such_task"])


def test_a_dataset_is_filtered_by_difficulty_and_prompt_size(rows_as_dataset):
    rows = make_dataset("core", difficulty=["easy", "hard"])
    assert [row["task_id"][:4] for row in rows] == ["easy"] * 3 + ["hard"] * 3
    letters = SimpleNamespace(apply_chat_template=lambda prompt, **_: prompt[-1]["content"])
    shortest = min(rows, key=lambda row: len(row["prompt"][-1]["content"]))
    size = len(shortest["prompt"][-1]["content"])
    options = {"difficulty": ["easy", "hard"], "tokenizer": letters}
    assert make_dataset("core", max_prompt_tokens=size, **options) == [shortest]
    with pytest.raises(InputError, match=f"shortest prompt has {size}"):
        make_dataset("core", max_prompt_tokens=size - 1, **options)


def test_a_dataset_is_filtered_by_an_earlier_run(rows_as_dataset, tmp_path):
    played = ["--task", "easy_01", "easy_03"]
    assert main(["eval", "--agent", "reference", "--out", str(tmp_path), *played]) == 0
    rows = make_dataset("core", run=tmp_path, solve_rate=(0.5, 1))
    assert [row["task_id"] for row in rows] == played[1:]
    with pytest.raises(InputError, match="solved none"):
        make_dataset("core", run=tmp_path, solve_rate=(0, 0.9))


def test_a_prompt_asks_only_for_what_its_reward_takes(rows_as_dataset):
    task = load_task(open_index().entry_at("cross_file", 0).id)
    once, by_tools = (
        make_dataset("cross_file", tools=tools)[0]["prompt"][-1]["content"]
        for tools in (False, True)
    )
    assert all(text in once and text not in by_tools for text in task.sources.values() if text)
    assert "<<<<<<< SEARCH" in once and "Call the tools" in by_tools
    assert "READ:" not in once + by_tools
    assert not any(task.reference[path] in once for path in task.bug)


@pytest.mark.parametrize(
    "options",
    [
        {"difficulty": "trivial"},
        {"max_prompt_tokens": 100},
        {"solve_rate": (0, 1)},
        {"run": "runs", "solve_rate": (10, 90)},
        {"run": "runs", "solve_rate": 0.5},
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(rows_as_dataset, options):
    with pytest.raises(InputError, match=f"{list(options)[-1][:9]}"):
        make_dataset("core", **options)
