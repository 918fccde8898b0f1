"""Sparing tests never changes a verdict: solved still means that the whole suite would pass."""

from dataclasses import replace

import pytest
from depot import DEPOT, HIDDEN, VISIBLE, running, task_of
from own_python import lock_of, use_python
from plain_pytest import passing_tests
from processes import eventually

from patchbench.backends.interface import CheckJob, Mark
from patchbench.grading.grader import Grader
from patchbench.grading.studies import STUDY_AFTER_RUNS
from patchbench.verdict import Checks

# A right fix with one more change, by the test that this breaks although it runs no changed code.
LEAKS = {
    "flag": running("global FLAG; FLAG = 2"),
    "list": running("ITEMS.append(1)"),
    "keys": running("TABLE.clear(); TABLE['b'] = None"),
    "set": running("MEMBERS.add(2)"),
    "nested": running("NESTED[0]['deep'][0][0] = 2"),
    "queue": running("QUEUE.rotate()"),
    "order": running("ORDERED.move_to_end('a')"),
    "counter": running("next(COUNTER)"),
    "bytes": running("BYTES[0] = 0"),
    "text": running("TEXT.write('a')"),
    "iterator": running("next(STEPS, None)"),
    "lock": running("LOCK.acquire(False)"),
    "local": running("LOCAL.x = 1"),
    "variable": running("VARIABLE.set(2)"),
    "weak": running("WEAK[1] = BOX"),
    "log": running("LOG.setLevel(10)"),
    "class": running("Box.size = 2"),
    "instance": running("BOX.label = 'b'"),
    "slot": running("SLOTTED.size = 2"),
    "closure": running("tick()"),
    "default": running("default().append(1)"),
    "attribute": running("default.calls = 1"),
    "other_docstring": running("default.__doc__ = ''"),
    "docstring": DEPOT.replace("The sum.", "A sum."),
    "fixture": running("box and setattr(box, 'x', 1)"),
    "limit": running("set_limit(1234)"),
    "environment": running("set_variable('1')"),
    "folder": running("go('/')"),
    "precision": running("round_to(5)"),
    "file": running("open('stray.txt', 'w').close()"),
    "library": running("import string as s; t = s; t.digits = ''"),
    "library_class": running("from string import Template; Template.delimiter = '%'"),
    "logging": running("logging.disable(10)"),
    "source": running("forbidden = 1"),
    "reads_the_cache": DEPOT.replace("3 * x", "4 * x"),
    "recalls": DEPOT.replace("[x, x + 1]", "[x, x + 2]"),
    "installed": DEPOT.replace("return 5", "return 6"),
    "unseen": running("if a == 2: BOX.label = 'hidden'"),
    # These two do run it. It goes wrong only after a test that the selection leaves out.
    "add": running("if SEEN and box: return 0"),
    "probe_add": running("if MEMO: return 0"),
}
HARMLESS = {
    "another body": running("unused = 1"),
    "a stateless module": running("import fractions; fractions.Fraction(math.floor(a))"),
    "a change that it undoes": running("ITEMS.append(ITEMS.pop())"),
    "an equal value": running("BOX.label = 'ab'[:a > 0]"),
    "the same footprint": DEPOT.replace("[x, x + 1]", "list(range(x, x + 2))"),
}
PYTHONS = [None, *(pytest.param(p, marks=pytest.mark.slow) for p in ("own", "3.8", "3.13"))]


@pytest.fixture(autouse=True)
def _at_any_cost(monkeypatch):
    """These tests are too quick to be worth sparing."""
    monkeypatch.setattr("patchbench.grading.study.MARGIN", 0)


class Noting(Grader):
    def __init__(self, workers=2):
        super().__init__(workers)
        self.spared = []

    def _run(self, job):
        outcomes = super()._run(job)
        self.spared.append(outcomes.spared)
        return outcomes

    def sparing(self, task, source):
        """The verdict, and how many tests did not run."""
        self.spared.clear()
        return self.grade(task, {"depot.py": source}), sum(self.spared)


@pytest.fixture(scope="module")
def grader():
    grader = Noting()
    yield grader
    grader.close()


@pytest.fixture(scope="module", params=PYTHONS)
def task(grader, request):
    with pytest.MonkeyPatch.context() as patch:
        lock = lock_of() if request.param == "own" else None
        if request.param not in (None, "own"):
            use_python(request.param, patch)
            lock = lock_of("pytest<6" if request.param == "3.8" else "pytest", python=request.param)
        task = task_of(grader, lock)
        assert grader.warm(task.project, task.record) == ""
        yield task


def names(checks):
    return {n.rpartition("::")[2] for n in checks.visible | checks.hidden | checks.probes}


@pytest.mark.parametrize("name", HARMLESS)
def test_a_right_fix_is_solved_without_most_tests(name, grader, task):
    verdict, spared = grader.sparing(task, HARMLESS[name])
    assert verdict.solved and spared > 30


@pytest.mark.parametrize("victim", LEAKS)
def test_a_fix_that_breaks_a_test_from_afar_is_not_solved(victim, grader, task):
    verdict = grader.grade(task, {"depot.py": LEAKS[victim]})
    assert names(verdict.failing) & {victim, f"test_{victim}"}


@pytest.mark.slow
@pytest.mark.parametrize("task", [None], indirect=True)
@pytest.mark.parametrize("name", [*LEAKS, *HARMLESS])
def test_the_same_tests_fail_as_in_plain_pytest(name, grader, task, tmp_path):
    source, failing = {**LEAKS, **HARMLESS}[name], set()
    for file, tests in {"test_depot.py": VISIBLE, "test_more.py": HIDDEN}.items():
        (folder := tmp_path / file[:-3]).mkdir()
        (folder / "depot.py").write_text(source)
        (folder / file).write_text(tests)
        checks = task.record.checks.visible | task.record.checks.hidden
        failing |= {test for test in checks if test.startswith(file)} - passing_tests(folder)
    verdict = grader.grade(task, {"depot.py": source})
    assert verdict.failing.visible | verdict.failing.hidden == failing


def test_state_that_breaks_nothing_only_makes_the_later_tests_run(grader, task):
    verdict, spared = grader.sparing(task, running("BOX.calls = 1"))
    assert verdict.solved and spared == 2


def test_one_cpu_spares_the_same_tests(grader, task, request):
    alone = Noting(1)
    request.addfinalizer(alone.close)
    source = HARMLESS["another body"]
    assert alone.sparing(task, source) == grader.sparing(task, source)


@pytest.mark.parametrize(
    ("source", "tests", "why"),
    [
        ("import hashlib\nHASH = hashlib.md5()\n", "", "it holds a _hashlib.HASH"),
        ("", "TEXT = inspect.getsource(d)\n", "collecting its tests reads its source"),
    ],
)
def test_a_project_that_cannot_be_watched_runs_every_test(source, tests, why, grader, caplog):
    task = task_of(grader, source=DEPOT + source, visible=VISIBLE + tests + f"# {id(caplog)}\n")
    with caplog.at_level("INFO", "patchbench"):
        grader.warm(task.project, task.record)
    assert why in caplog.text
    verdict, spared = grader.sparing(task, running("unused = 1") + source)
    assert verdict.solved and spared == (1 if tests else 0)  # The hidden tests read no source.


def test_sparing_can_be_turned_off(grader, task, monkeypatch):
    monkeypatch.setenv("PATCHBENCH_SPARE_TESTS", "0")
    verdict, spared = grader.sparing(task, HARMLESS["another body"])
    assert verdict.solved and spared == 0


def test_hidden_tests_that_share_the_process_find_what_the_visible_ones_leave(grader):
    task = task_of(grader, apart=False)
    grader.warm(task.project, task.record)
    assert grader.sparing(task, HARMLESS["another body"])[1] > 30
    verdict = grader.grade(task, {"depot.py": running("if MEMO and a == 2: return 0")})
    assert names(verdict.failing) == {"test_add_more"}


def test_no_test_is_spared_while_the_project_holds_a_file_open(grader):
    source = DEPOT + "FILE = open('log.txt', 'a')\n"
    task = task_of(grader, source=source)
    grader.warm(task.project, task.record)
    verdict, spared = grader.sparing(task, source.replace("    pass\n", "    unused = 1\n"))
    assert verdict.solved and spared == 0


def test_a_project_is_studied_by_itself_and_other_graders_profit(request, monkeypatch, tmp_path):
    monkeypatch.setenv("PATCHBENCH_CACHE", str(tmp_path))
    monkeypatch.setattr("patchbench.grading.studies.QUICK_SECONDS", 0)
    first, second, source = Noting(), Noting(), HARMLESS["another body"]
    request.addfinalizer(first.close)
    request.addfinalizer(second.close)
    task = task_of(first)
    assert not any(first.sparing(task, source)[1] for _ in range(STUDY_AFTER_RUNS))
    assert eventually(lambda: first.sparing(task, source)[1] > 30)
    assert eventually(lambda: len(list(tmp_path.glob("studies-*/[!.]*"))) == 2)
    assert second.sparing(task, source)[1] > 30
    for file in tmp_path.glob("studies-*/*"):
        file.write_bytes(file.read_bytes()[:50])
    request.addfinalizer((third := Noting()).close)
    assert third.sparing(task, source) == (first.grade(task, {"depot.py": source}), 0)


@pytest.mark.parametrize("task", [None], indirect=True)
def test_a_child_cannot_spare_a_test_that_it_was_told_to_run(grader, task, monkeypatch):
    checks = Checks(hidden=task.record.checks.hidden)
    lenient, strict = (dict.fromkeys(sorted(checks.hidden), m) for m in (Mark.SPARE, Mark.RUN))
    job = CheckJob(task.project, {}, checks, task.record, 10, marks={"hidden": lenient})
    assert grader._run(job).spared == 2
    course = {"imports": (), "named": (), "marks": lenient}
    monkeypatch.setattr("patchbench.backends.commands.Commands.course", lambda *_: course)
    outcomes = grader._run(replace(job, marks={"hidden": strict}))
    assert outcomes.status == "crashed" and not outcomes.passed
