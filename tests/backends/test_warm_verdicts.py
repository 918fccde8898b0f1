"""A warm project gives the verdicts of new processes, and of plain pytest."""

import time

import pytest
from own_python import lock_of, use_python
from plain_pytest import passing_tests
from processes import eventually
from shop import BUGGY, HIDDEN, SHOP, VISIBLE, counting_starts, project_of, task_of

from patchbench.backends.interface import CheckJob
from patchbench.backends.project.pool import default_budget
from patchbench.backends.project.skeleton import Skeleton
from patchbench.backends.project.warming import TRIAL_AFTER_JOBS
from patchbench.errors import InputError
from patchbench.grading.grader import Grader

FORKED = {
    "a right fix": ("return x - 4242", "return -4242 + x"),
    "every line moved": ("import functools,", "# a\n# b\nimport functools,"),
    "a function under a decorator": ("x + 0", "x + 1"),
    "a function whose code the import listed": ("return sys._get", "return 1 and sys._get"),
    "a cached function": ("x * 3", "x * 4"),
    "a function in a shared fixture": ('["tea"]', '["tea", "jam"]'),
    "code that only a subprocess reaches": ("upper()", "lower()"),
    "a generator": ("range(n)", "range(n + 1)"),
    "a coroutine": ("return 7", "return 8"),
    "a method that calls super": ("till of ", "till and "),
    "a property": ("limit - 1", "limit - 2"),
    "a closure that only a hidden test calls": ("lambda: 9", "lambda: 1"),
    "state left for a test that does not call it": ("note(x):\n", "note(x):\n    SEEN.append(x)\n"),
    "an exception, with its line": ("return x - 4242", "\n\n    return x / 0"),
    "a syntax error": ("return x - 4242", "return x -"),
}
AFRESH = {
    "a constant": ("RATE = 10", "RATE = 5"),
    "a decorator's inner function": ("2 * function", "3 * function"),
    "a dropped decorator": ("@doubled\n", ""),
    "a function that runs at import": ('"tea": 3', '"tea": 4'),
    "a default": ("extra=1", "extra=2"),
    "an argument's name": ("*more", "*rest"),
    "a docstring": ("With tax.", "Without."),
    "a class body": ("limit = 5", "limit = 6"),
    "a function that becomes a generator": ("return x * 3", "yield x * 3"),
    "a dropped call of super": ("super().name()", "'base'"),
    "a new function": ("def note(", "def other():\n    pass\n\ndef note("),
}


@pytest.fixture(scope="module")
def grader():
    grader = Grader(2)
    yield grader
    grader.close()


@pytest.fixture(scope="module")
def task(grader):
    task = task_of(grader, project_of())
    assert grader.warm(task.project, task.record) == ""
    return task


@pytest.fixture
def cold(monkeypatch, own_grader, task):
    grader = own_grader()
    with monkeypatch.context() as patch:
        patch.setenv("PATCHBENCH_WARM_MIB", "0")
        assert grader.warm(task.project, task.record) == "PATCHBENCH_WARM_MIB is 0"
    return grader


def graded(grader, task, changes):
    """The verdict, and whether it took no new interpreter."""
    grader.grade(task, {})
    with counting_starts() as starts:
        return grader.grade(task, changes), not starts.call_count


def graded_in_forks(grader, task, changes):
    """The same, but for keepers: a patch that mends a test may start one for the spare core."""
    with counting_starts() as starts:
        verdict = grader.grade(task, changes)
    return verdict, all(call.kwargs.get("control") for call in starts.call_args_list)


def failing_in_plain_pytest(task, changes, folder):
    folder.mkdir()
    tests = {"test_shop.py": VISIBLE, "test_more.py": HIDDEN}
    for path, text in {**task.reference, **tests, **changes}.items():
        (folder / path).write_text(text)
    return (task.record.checks.visible | task.record.checks.hidden) - passing_tests(folder)


QUICK = ["every line moved", "code that only a subprocess reaches", "a constant", "a data file"]
SLOW = [pytest.param(n, marks=pytest.mark.slow) for n in [*FORKED, *AFRESH] if n not in QUICK]


@pytest.mark.parametrize("name", QUICK + SLOW)
def test_a_change_gets_the_verdict_of_plain_pytest(name, grader, cold, task, tmp_path):
    changes = {"shop.py": SHOP, "motto.txt": "stale"}
    if name != "a data file":
        old, new = {**FORKED, **AFRESH}[name]
        assert SHOP.count(old) == 1
        changes = {"shop.py": SHOP.replace(old, new)}
    verdict, forked = graded_in_forks(grader, task, changes)
    assert forked == (name in FORKED)
    assert verdict == cold.grade(task, changes)
    if verdict.accepted:
        failing = verdict.failing.visible | verdict.failing.hidden
        plain = failing_in_plain_pytest(task, changes, tmp_path / "plain")
        # A selection misses a test that only reads a cache, if the patch has failed anyway.
        assert failing == plain or plain - failing == {"test_shop.py::test_cached_again"}
        assert verdict.solved == (not plain)


def test_the_bug_reads_as_it_was_recorded(grader, task):
    assert graded(grader, task, {}) == (task.baseline, True)


def test_a_loop_is_stopped_and_the_other_checks_still_run(grader, cold, task):
    changes = {"shop.py": BUGGY.replace("return x * 3", "while x: pass")}
    verdict, forked = graded(grader, task, changes)
    assert forked and verdict.status == "timeout" and verdict == cold.grade(task, changes)
    assert verdict.failing.probes and verdict.failing.hidden


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.8", "3.13"])
def test_other_pythons(python, grader, monkeypatch):
    use_python(python, monkeypatch)
    lock = lock_of("pytest<7" if python == "3.8" else "pytest", python=python)
    task = task_of(grader, project_of(lock))
    assert grader.warm(task.project, task.record) == ""
    changes = {"shop.py": "# a\n" + SHOP.replace("x * 3", "3 * x")}
    verdict, forked = graded_in_forks(grader, task, changes)
    assert verdict.solved and forked
    assert graded(grader, task, {}) == (task.baseline, True)


LINE = "LINE = sys._getframe().f_lineno\ndef line(): return sys._getframe().f_lineno"
COPY = "COPY = type(note)(note.__code__.replace(co_name='copy'), {})"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "tests", "why"),
    [
        ("TEXT = open(__file__).read()", "", "reads its own source"),
        ("", "subprocess.run([sys.executable, '-c', ''])", "starts a process"),
        ("import os; PIPE = os.pipe()", "", "leaves pipe open"),
        ("import mmap; SHARED = mmap.mmap(-1, 1)", "", "shared memory"),
        ("import _thread, time; _thread.start_new_thread(time.sleep, (99,))", "", "a thread"),
        (LINE, "def test_line(): assert shop.line() == shop.LINE + 1", "test_line does not pass"),
        (COPY, "def test_copy(): assert shop.COPY(1) == 1", "copies or rebuilds its functions"),
    ],
)
def test_a_project_that_a_fork_would_change_is_not_kept_warm(source, tests, why, grader):
    task = task_of(grader, project_of(source=f"{SHOP}{source}\n", visible=f"{VISIBLE}{tests}\n"))
    assert why in grader.warm(task.project, task.record)
    assert grader.grade(task, task.solution).solved


@pytest.mark.slow
def test_a_test_that_holds_the_time_of_its_collection_does_not_go_stale(grader):
    tests = """
import time
START = time.monotonic()
def test_fresh():
    assert shop.note(time.monotonic() - START) < 4
"""
    task = task_of(grader, project_of(visible=tests + VISIBLE))
    if grader.warm(task.project, task.record):
        pytest.skip("this machine is too busy to run a suite in four seconds")
    assert grader.grade(task, {}).failing == task.baseline.failing
    time.sleep(4)
    assert grader.grade(task, {"shop.py": SHOP.replace("x * 3", "3 * x")}).solved


@pytest.mark.parametrize(
    ("source", "tests", "timed"),
    [
        ("", "import time\n", set()),
        ("", "import datetime\nDAY = datetime.date.today()\n", {"test_shop.py"}),
        ("import time\nSTART = time.time_ns()\n", "", None),
    ],
)
def test_only_tests_that_can_hold_a_time_are_doubted(source, tests, timed, grader, task):
    project = project_of(source=SHOP + source, visible=VISIBLE + tests)
    job = CheckJob(project, {}, task.record.checks, task.record, 60)
    assert Skeleton.find(*grader._backend(project)._ready(job), job).timed == timed


def test_a_project_gets_warm_by_itself_and_other_graders_profit(
    own_grader, grader, monkeypatch, tmp_path
):
    task = task_of(grader, project_of(source=f"{SHOP}# {tmp_path} {time.time()}\n"))
    first, second = own_grader(), own_grader()
    for _ in range(TRIAL_AFTER_JOBS):
        assert first.grade(task, {}) == task.baseline
    assert eventually(lambda: graded(first, task, {})[1])
    assert graded(second, task, {}) == (task.baseline, True)


def test_keepers_stay_within_the_budget(own_grader, task, monkeypatch):
    monkeypatch.setenv("PATCHBENCH_WARM_MIB", "70")  # which holds one of the two
    small = own_grader()
    assert graded(small, task, {}) == (task.baseline, False)
    [kept] = small._backends["project"]._warming._pool._idle
    assert 20 << 20 < kept.memory <= 70 << 20


@pytest.mark.parametrize(
    ("file", "text", "mebibytes"),
    [
        ("memory.max", "max", 8192),
        ("memory.max", 16 << 30, 2048),
        ("memory/memory.limit_in_bytes", 16 << 30, 2048),
        ("memory.max", 2 << 30, 1024),
    ],
)
def test_the_budget_grows_with_the_memory(file, text, mebibytes, tmp_path, monkeypatch):
    monkeypatch.setattr("os.sysconf", {"SC_PHYS_PAGES": 16 << 20, "SC_PAGE_SIZE": 4096}.get)
    (tmp_path / "memory").mkdir()
    (tmp_path / file).write_text(f"{text}\n")
    assert default_budget(tmp_path) == mebibytes << 20


def test_a_budget_that_is_no_number_is_refused(own_grader, task, monkeypatch):
    monkeypatch.setenv("PATCHBENCH_WARM_MIB", "2GB")
    with pytest.raises(InputError, match="PATCHBENCH_WARM_MIB must be a whole number"):
        own_grader().prepare(task)
