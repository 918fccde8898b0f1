"""The written tasks are what their tables and descriptions claim, by the real grader."""

import pytest

from patchbench import grade_patch, load_task

PATH = "buggy_code.py"
CORE = {
    "easy_01": (5, "numerical"),
    "easy_02": (5, "data_structure"),
    "easy_03": (5, "string_handling"),
    "medium_01": (8, "parsing"),
    "medium_02": (8, "numerical"),
    "medium_03": (8, "concurrency_retry"),
    "hard_01": (12, "state_management"),
    "hard_02": (12, "data_structure"),
    "hard_03": (12, "parsing"),
}
BUGFIXER = ["easy", "medium", "hard"]
CROSS_FILE = [f"cross_file_{number:02}" for number in range(1, 9)]


def grade_edited(task_id, *replacements):
    """Grade a one-file task's buggy program after some (old, new) replacements."""
    task = load_task(task_id)
    text = task.sources[PATH]
    for old, new in replacements:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    reward, info = grade_patch(task, text)
    assert info["status"] == "graded"
    return reward, info


def broken_paths(task):
    return sorted(path for path, text in task.sources.items() if text != task.reference[path])


@pytest.mark.parametrize("task_id", [*CORE, *BUGFIXER, *CROSS_FILE])
def test_reference_solves_the_task(task_id):
    task = load_task(task_id)
    _, info = grade_patch(task, dict(task.reference))
    assert info["all_tests_pass"]


@pytest.mark.parametrize("task_id", CORE)
def test_core_task_has_its_steps_and_category(task_id):
    task = load_task(task_id)
    assert (task.entry.max_steps, task.entry.category) == CORE[task_id]
    assert (task.entry.split, task.reward_mode) == ("core", "shaped")
    assert task.entry.difficulty == task_id.split("_")[0]


@pytest.mark.parametrize("task_id", CORE)
def test_core_bug_fails_some_checks_of_each_kind_and_passes_others(task_id):
    reward, info = grade_edited(task_id)
    assert reward == 0.5
    assert info["tests_passing"] + info["tests_failing"] >= 6
    assert min(info["tests_passing"], info["tests_failing"]) >= 2
    assert info["hidden_total"] >= 6
    assert 2 <= info["hidden_passing"] <= info["hidden_total"] - 2


def test_medium_01_fails_two_of_twelve_tests():
    _, info = grade_edited("medium_01")
    assert (info["tests_passing"], info["tests_failing"], info["hidden_total"]) == (10, 2, 8)


@pytest.mark.parametrize(
    ("separates", "expected"),
    [
        pytest.param("""(current.count('"') != 1 or not fields)""", 0.625, id="one of two fixed"),
        pytest.param(
            """(current.count('"') != 1 or line.endswith('"'))""", 0.75, id="a probe still fails"
        ),
        pytest.param("(current or fields)", 0.1875, id="one regression"),
        pytest.param("""current.count('"') != 1""", 0.9375, id="solved"),
    ],
)
def test_medium_01_can_earn_each_worked_reward(separates, expected):
    reward, _ = grade_edited("medium_01", ('char == ","', f'char == "," and {separates}'))
    assert reward == expected


def test_medium_01_is_solved_by_a_fix_that_drops_the_quotes():
    _, info = grade_edited(
        "medium_01",
        ("    fields = []\n", "    fields = []\n    quoted = False\n"),
        (
            'if char == ",":',
            """if char == '"':
            quoted = not quoted
        elif char == "," and not quoted:""",
        ),
    )
    assert info["all_tests_pass"]


@pytest.mark.parametrize(
    ("task_id", "old", "new"),
    [
        ("hard_01", "self.start < day <= self.end", "self.start <= day < self.end"),
        ("hard_02", "popitem()", "popitem(last=False)"),
        ("hard_03", "_ESCAPES = {", r'_ESCAPES = {"\\": "\\\\", '),
        ("hard_03", "{ord(char):04}", "{ord(char):04x}"),
    ],
)
def test_obvious_fix_of_a_hard_task_breaks_a_test_that_passed(task_id, old, new):
    _, info = grade_edited(task_id, (old, new))
    assert info["newly_passing"] >= 1
    assert info["regressions"] >= 1


@pytest.mark.parametrize(
    ("task_id", "passing", "total"), [("easy", 0, 4), ("medium", 2, 5), ("hard", 2, 7)]
)
def test_bugfixer_baseline(task_id, passing, total):
    task = load_task(task_id)
    assert (task.entry.split, task.reward_mode, task.entry.max_steps) == (
        "bugfixer",
        "pass_fraction",
        5,
    )
    reward, info = grade_edited(task_id)
    assert (info["tests_passing"], info["tests_failing"]) == (0, 0)
    assert (info["hidden_passing"], info["hidden_total"]) == (passing, total)
    assert reward == passing / total


def test_bugfixer_easy_is_one_character_from_right():
    task = load_task("easy")
    pairs = zip(task.sources[PATH], task.reference[PATH], strict=True)
    assert sum(buggy != right for buggy, right in pairs) == 1


def test_bugfixer_hard_has_two_independent_bugs():
    touching = ("start < merged", "start <= merged")
    nested = ("[1] = end", "[1] = max(merged[-1][1], end)")
    passing = [
        grade_edited("hard", *fixes)[1]["hidden_passing"]
        for fixes in ([touching], [nested], [touching, nested])
    ]
    assert passing == [4, 4, 7]


@pytest.mark.parametrize("task_id", CROSS_FILE)
def test_cross_file_task_is_a_small_package_with_a_tight_budget(task_id):
    task = load_task(task_id)
    assert task.entry.split == "cross_file"
    assert task.entry.max_steps in (3, 4)
    assert 3 <= len(task.sources) <= 5
    assert 100 <= sum(text.count("\n") for text in task.reference.values()) <= 250


@pytest.mark.parametrize("task_id", CROSS_FILE)
def test_cross_file_task_needs_both_files(task_id):
    task = load_task(task_id)
    paths = broken_paths(task)
    assert len(paths) == 2
    for path in paths:
        _, info = grade_patch(task, {path: task.reference[path]})
        assert info["status"] == "graded"
        assert info["tests_passing"] + info["tests_failing"] >= 8
        assert info["hidden_total"] >= 8
        assert info["tests_failing"] >= 1
        assert info["hidden_passing"] < info["hidden_total"]
