from patchbench.models import PatchBenchObservation
from patchbench.prompts import parse_action, render, render_feedback

COUNTS = {"tests_passing": 4, "tests_failing": 1, "hidden_passing": 2, "hidden_total": 6}


def observation(status=None, **changes):
    fields = {
        "task_description": "Totals are too high.",
        "buggy_code": "def total():\n    return 1\n",
        "path": "buggy_code.py",
        "paths": ["buggy_code.py", "test_code.py"],
        "failing_tests": "FAILING TESTS:\ntest_total",
        "test_output": "assert 1 == 0",
        "step_number": 2,
        "max_steps": 5,
        "info": {**COUNTS, "status": status},
    }
    return PatchBenchObservation(**{**fields, **changes})


def test_a_prompt_stands_alone():
    prompt = render(observation())
    for part in ("too high", "```python\ndef total():", "test_total", "assert 1 == 0", "4 of 5"):
        assert part in prompt
    assert "2 of 6" in prompt and "Steps left: 3 of 5" in prompt
    assert "whole corrected buggy_code.py" in prompt


def test_code_cannot_close_its_own_fence():
    code = 'def f():\n    """\n```\n    """\n'
    assert f"````python\n{code}````" in render(observation(buggy_code=code))


def test_the_forms_that_a_many_file_prompt_teaches_are_understood():
    how = render(observation(path=None, buggy_code="")).partition("# How to answer")[2]
    assert parse_action(how).edits[0].path == "path/to/file.py"
    lines = [line for line in how.split("\n") if line.startswith(("READ", "SEARCH"))]
    assert [action.read or action.search for action in map(parse_action, lines)] == [
        "path/to/file.py",
        "path/to/file.py:40-120",
        "literal text",
    ]


def test_a_long_list_of_files_is_cut_with_the_code_kept():
    paths = [f"data/{number}.csv" for number in range(999)] + ["z.py"]
    prompt = render(observation(path=None, paths=paths))
    assert "\nz.py\n" in prompt and "800 more" in prompt


def test_feedback_says_what_happened_without_repeating_the_task():
    feedback = render_feedback(observation("bad_edit"))
    assert "code is unchanged" in feedback and "test_total" in feedback
    assert "too high" not in feedback
    assert "test_total" not in render_feedback(observation(test_output="1| x"))


def test_a_finished_episode_asks_for_nothing():
    prompt = render(observation(done=True, info={"end": "out_of_steps"}))
    assert prompt.endswith("The episode is over: out of steps.")
