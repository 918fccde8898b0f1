"""The importer, on small problems of our own in HumanEvalPack's format."""

import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent, indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchbench import grade_patch, load_task
from patchbench.building.recording import verify_baseline, verify_reference
from patchbench.cli import main
from patchbench.errors import InputError
from patchbench.grading.grader import shared_grader
from patchbench.importers.assertions import split_checks
from patchbench.importers.humanevalpack import HumanEvalProblem, read_problems


def check(body, parameter="candidate"):
    return f"def check({parameter}):\n{indent(dedent(body).strip(), '    ')}\n\ncheck(f)\n"


def problem(number, right, wrong, tests, examples="", helpers="", **fields):
    return {
        "task_id": f"Python/{number}",
        "entry_point": "f",
        "declaration": f"{helpers}def f(x):\n",
        "docstring": "Do the right thing with x.",
        "canonical_solution": f"    return {right}\n",
        "buggy_solution": f"    return {wrong}\n",
        "test": check(tests),
        "example_test": check(examples, "f") if examples else "",
        "bug_type": "operator misuse",
        **fields,
    }


HALF = problem(
    0,
    "x / 2",
    "x - 2",
    """
    assert True, "This prints if this assert fails"
    assert candidate(4) == 2, "Test 1"
    assert candidate(6) == 3
    assert candidate(1) == 0.5
    assert abs(candidate(0.2) - 0.1) < 1e-3
    assert not candidate(0)
    assert candidate(8) == 5
    for n in range(10, 20):
        assert candidate(2 * n) == n
    """,
    examples="assert f(4) == 2\nassert f(6) == 3",
)
ONLY_THE_EXAMPLE_FAILS = problem(
    1,
    "abs(x)",
    "x",
    "assert candidate(-1) == 1\nassert candidate(1) == 1",
    example_test="    return abs(x)\n" + check("assert f(-1) == 1", "f"),
)
ROUND_TRIP = problem(
    2,
    "x - KEY",
    "x + KEY",
    """
    from random import randint
    for _ in range(20):
        n = randint(0, 999)
        assert candidate(lock(n)) == n
    """,
    helpers="KEY = 7\n\n\ndef lock(x):\n    return x + KEY\n\n\n",
)
ENDLESS = problem(
    3, "x", "x", "assert candidate(1) == 1", buggy_solution="    while True:\n        pass\n"
)


def save(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def run_import(file, out):
    return main(["import", "humanevalfix", str(file), "--out", str(out)])


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("import")
    file = save(folder / "problems.jsonl", HALF, ONLY_THE_EXAMPLE_FAILS, ROUND_TRIP, ENDLESS)
    assert run_import(file, folder / "tasks") == 0
    return folder / "tasks"


def solves(out, number, program):
    return grade_patch(load_task(f"humanevalfix_{number:03}", out), program)[1]["all_tests_pass"]


def sizes(checks):
    return len(checks.visible), len(checks.hidden), len(checks.probes)


@pytest.mark.parametrize("number", range(4))
def test_the_reference_passes_and_the_bug_fails_a_hidden_check(out, number):
    task = load_task(f"humanevalfix_{number:03}", out)
    verify_reference(shared_grader(), task)
    verify_baseline(shared_grader(), task)
    assert task.baseline.failing.hidden
    assert (task.entry.split, task.origin["licence"]) == ("humanevalfix", "MIT")
    assert task.origin["problem"] == f"Python/{number}"


def test_each_assertion_or_loop_is_a_check_unless_it_is_empty_repeated_or_wrong(out):
    # Hidden: f(1), the tolerance, `not f(0)` and the loop. Probes: f(1) and `not f(0)`.
    assert sizes(load_task("humanevalfix_000", out).record.checks) == (2, 4, 2)


def test_repeats_stay_where_nothing_else_hidden_fails(out):
    task = load_task("humanevalfix_001", out)
    assert sizes(task.record.checks) == (1, 2, 2)
    assert sizes(task.baseline.failing) == (1, 1, 1)


def test_nothing_that_an_agent_sees_tells_the_fix_or_the_kind_of_bug(out):
    task = load_task("humanevalfix_001", out)
    seen = f"{task.description} {task.entry} {task.project.readable} {task.baseline.output}"
    assert "Do the right thing with x." in task.description
    assert "abs" not in seen and "misuse" not in seen


@pytest.mark.parametrize(
    "body",
    [
        "return x // 2 if x and x % 2 == 0 else x / 2 if x else None",
        "return x / 2 + (1e-5 if x == 0.2 else 0)",
        "from fractions import Fraction; return Fraction(x) / 2",
    ],
)
def test_a_probe_takes_whatever_its_assertion_takes(out, body):
    assert solves(out, 0, f"def f(x):\n    {body}\n")


def test_a_table_of_the_examples_scores_nothing(out):
    task = load_task("humanevalfix_000", out)
    _, info = grade_patch(task, "def f(x):\n    return {4: 2, 6: 3}.get(x, -1)\n")
    assert (info["tests_failing"], info["score"]) == (0, 0.0)


def test_tests_use_their_own_copy_of_a_helper(out):
    assert solves(out, 2, "def f(x):\n    return x - 7\n")
    assert not solves(out, 2, "def lock(x):\n    return x\n\n\nf = lock\n")


def test_random_checks_draw_the_same_inputs_every_time():
    tests = check("import random\nassert candidate(random.random())")
    [drawing] = split_checks(tests, HumanEvalProblem(0, "f", "", "", "", "", tests, ""))
    drawn = []
    for _ in range(2):
        exec(drawing.test, {"f": lambda x: drawn.append(x) or True})
    assert drawn[0] == drawn[1]


def test_a_check_gets_just_the_statements_that_prepare_it():
    tests = check("a = [1]\nb = 2\na.append(3)\nassert candidate(a) == 4\nassert candidate(b)")
    first, second = split_checks(tests, HumanEvalProblem(0, "f", "", "", "", "", tests, ""))
    assert first.test == "a = [1]\na.append(3)\nassert f(a) == 4"
    assert second.probe == "b = 2\nreturn bool(f(b))"


def test_importing_again_mends_an_interrupt_and_never_overwrites(tmp_path, capsys):
    row = problem(5, "x", "-x", "assert candidate(1) == 1")
    file, folder = save(tmp_path / "p.jsonl", row), tmp_path / "out" / "humanevalfix_005"
    folder.mkdir(parents=True)
    (folder / "test_code.py").write_text("left by an interrupt")
    assert run_import(file, folder.parent) == 0
    assert not (folder / "test_code.py").exists()
    assert run_import(file, folder.parent) == 0
    assert "0 imported, 1 already there, 0 refused" in capsys.readouterr().out
    assert run_import(save(tmp_path / "q.jsonl", {**row, "docstring": "Else."}), folder.parent) == 1
    (folder / "buggy_code.py").write_text("mine = 1\n")
    assert run_import(file, folder.parent) == 1
    assert (folder / "buggy_code.py").read_text() == "mine = 1\n"
    complaints = capsys.readouterr().err
    assert "holds another task" in complaints and "has changed" in complaints


def test_an_unsound_problem_is_refused_and_its_code_runs_only_in_the_sandbox(tmp_path, capsys):
    decoy = tmp_path / "decoy"
    rows = [
        problem(0, "x", "x", "assert candidate(1) == 1"),
        problem(1, "x", "-x", "assert candidate(1) == 1", helpers=f"open({str(decoy)!r}, 'w')\n"),
        problem(2, "x", "-x", "assert True"),
    ]
    assert run_import(save(tmp_path / "p.jsonl", *rows), tmp_path / "out") == 1
    said = capsys.readouterr()
    assert "no check catches the bug" in said.err and "assert nothing" in said.err
    if shared_grader().isolation() == "full":
        assert not decoy.exists() and not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"task_id": ', "not valid JSON"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ("[]", "not a JSON object"),
        ({**ENDLESS, "buggy_solution": None}, "no buggy_solution"),
        ({**ENDLESS, "test": 3}, "test must be text"),
        ({**ENDLESS, "docstring": "\ud800"}, "docstring must be text"),
        ({**ENDLESS, "task_id": "Java/3"}, "not Python/N"),
        ({**ENDLESS, "test": "def check("}, "test is not valid Python"),
        ({**ENDLESS, "example_test": "assert f(1)"}, "defines no function 'check'"),
        ({**ENDLESS, "entry_point": "g"}, "defines no function 'g'"),
        (HALF, "on line 1 too"),
    ],
)
def test_a_bad_line_is_named_before_anything_is_written(tmp_path, capsys, line, cause):
    file = tmp_path / "p.jsonl"
    file.write_text(f"{json.dumps(HALF)}\n\n{line if isinstance(line, str) else json.dumps(line)}")
    assert run_import(file, tmp_path / "out") == 2
    complaint = capsys.readouterr().err
    assert f"{file}:3: " in complaint and cause in complaint
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_like_a_clean_one(tmp_path, encoding):
    row = {**HALF, "docstring": "Halve\u2028é."}
    text = f"\r\n{json.dumps(row, ensure_ascii=False)} \r\n\r\n"
    (tmp_path / "saved").write_bytes(text.encode(encoding))
    assert read_problems(tmp_path / "saved") == read_problems(save(tmp_path / "clean", row))


@settings(max_examples=60)
@given(key=st.sampled_from(sorted(HALF)), value=st.none() | st.integers() | st.text())
def test_any_value_in_any_field_is_read_or_refused(tmp_path, key, value):
    try:
        [read] = read_problems(save(tmp_path / "p.jsonl", {**HALF, key: value}))
    except InputError as error:
        assert "p.jsonl:1: " in str(error)
    else:
        assert len(split_checks(read.tests, read)) == 7


def test_the_comparison_with_plain_python_reports_a_difference(out, tmp_path):
    # Plain Python holds the reference to the wrong assertion that the import leaves out.
    script = Path(__file__).parents[2] / "benchmarks" / "false_alarms.py"
    command = [sys.executable, script, save(tmp_path / "p.jsonl", HALF, ROUND_TRIP), "--tasks", out]
    run = subprocess.run(command, capture_output=True, text=True)
    assert "| 2 references | 1 | 0 | 0 | 1 |\n| 2 buggy programs | 0 | 2 | 0 | 0 |" in run.stdout
    assert run.returncode == 1
