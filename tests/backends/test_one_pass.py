"""A test that runs in one pass ends as in plain pytest, and one that could tell does not run so."""

import re

import pytest
from own_python import lock_of, use_python
from plain_pytest import passing_tests

from patchbench.grading.grader import shared_grader
from patchbench.tasks.task import Project, SuiteSettings

TESTS = """
import io, logging, os, sys, threading, traceback, unittest, warnings
import pytest

LOG = []

def in_one_pass():
    return any(frame.name == "_call_each" for frame in traceback.extract_stack())

@pytest.fixture
def noted():
    LOG.append(os.environ["PYTEST_CURRENT_TEST"].split()[-1])
    yield
    LOG.append(os.environ["PYTEST_CURRENT_TEST"].split()[-1])

@pytest.fixture
def bad_start(noted): raise ValueError
@pytest.fixture
def bad_end():
    yield
    raise ValueError
@pytest.fixture
def own_output(): sys.stdout = io.StringIO()
@pytest.fixture
def no_handlers(): logging.root.handlers.clear()
@pytest.fixture
def output_is_back():
    yield
    assert not isinstance(sys.stdout, io.StringIO)
@pytest.fixture
def marks(request): return request.applymarker

def test_phases(noted): LOG.append(os.environ["PYTEST_CURRENT_TEST"].split()[-1])
def test_no_start(bad_start): LOG.append("ran")
def test_order(): assert LOG == ["(setup)", "(call)", "(teardown)", "(setup)", "(teardown)"]
def test_no_end(bad_end): pass
def test_no_exit(): sys.exit(0)
def test_no_skip(): raise unittest.SkipTest
@pytest.mark.skipif("True")
def test_no_mark(): pass
@pytest.mark.xfail(strict=True)
def test_no_surprise(): pass
def test_no_late_mark(marks): marks(pytest.mark.xfail(strict=True))
def test_no_input(): input()
def test_no_bad_log(): logging.warning("%s %s", 1)
def test_no_warning(): warnings.warn("careful")
@pytest.mark.filterwarnings("ignore")
def test_ignored_warning(): warnings.warn("careful")
def test_no_unraisable(): type("Loud", (), {"__del__": lambda self: 1 / 0})()
def test_no_thread_error():
    thread = threading.Thread(target=lambda: 1 / 0)
    thread.start()
    thread.join()
def test_output_after_setup(own_output): assert not isinstance(sys.stdout, io.StringIO)
def test_output_after_call(output_is_back): sys.stdout = io.StringIO()
def test_handlers_after_setup(no_handlers): assert logging.root.handlers
def test_fixtures(capsys, caplog, tmp_path):
    print("a")
    logging.warning("b")
    assert (capsys.readouterr().out, caplog.messages) == ("a\\n", ["b"])
    assert not caplog.get_records("setup")

class Case(unittest.TestCase):
    def test_passes(self): self.assertEqual(1, 1)
    def test_no_failure(self): self.assertEqual(1, 2)
    def test_no_cleanup(self): self.addCleanup(lambda: 1 / 0)
    @unittest.expectedFailure
    def test_no_success(self): pass
    def test_no_subtest(self):
        with self.subTest(): self.fail()
    def test_way(self): assert in_one_pass()

@pytest.mark.parametrize("x", [1])
def test_way(x, noted, monkeypatch): assert in_one_pass()
"""
HOOKED = """
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    if call.when == "call":
        (yield).get_result().outcome = "failed"
    else:
        yield
"""
FILES = {
    "pytest.ini": "[pytest]\nfilterwarnings = error\n",
    "test_all.py": TESTS,
    "hooked/conftest.py": HOOKED,
    "hooked/test_hooked.py": "def test_no_report(): pass\n",
}
WAYS = {"test_all.py::test_way[1]", "test_all.py::Case::test_way"}


def outcomes(lock):
    support = {path: text.encode() for path, text in FILES.items()}
    settings = SuiteSettings(tests=("hooked/test_hooked.py", "test_all.py"))
    return shared_grader().run(Project({"lib.py": ""}, support, {}, "", settings, lock=lock), {})


def test_every_outcome_is_that_of_plain_pytest(tmp_path):
    (tmp_path / "plain/hooked").mkdir(parents=True)
    for path, text in FILES.items():
        (tmp_path / "plain" / path).write_text(text)
    ours = outcomes(lock_of())
    assert ours.passed.visible == passing_tests(tmp_path / "plain") | WAYS
    assert set(ours.failures) == {name for name in ours.found.visible if "::test_no_" in name}
    assert ours.failures["test_all.py::test_no_skip"].error == "Skipped"


def test_the_fork_server_gives_the_same_outcomes():
    support = {path: text.encode() for path, text in FILES.items() if path.endswith(".py")}
    tests = ("hooked/test_hooked.py", "test_all.py")
    settings = SuiteSettings(tests=tests, pytest={"filterwarnings": ["error"]})
    ours = shared_grader().run(Project({"lib.py": ""}, support, {}, "", settings), {})
    # It captures no output, and does not listen for errors in `__del__` or in other threads.
    alike = {n for n in ours.found.visible if not re.search("output_|unraisable|thread_", n)}
    assert ours.passed.visible >= WAYS
    assert alike & ours.failures.keys() == {name for name in alike if "::test_no_" in name}


@pytest.mark.slow
@pytest.mark.parametrize(("wanted", "quick"), [("<7", False), ("<7.1", True), ("<8.4", True)])
def test_older_pytests(wanted, quick, monkeypatch):
    python = use_python("3.8", monkeypatch)
    ours = outcomes(lock_of(f"pytest{wanted}", python=python))
    failing = {name for name in ours.found.visible if "::test_no_" in name}
    assert len(failing) == 17
    assert set(ours.failures) == failing | (set() if quick else WAYS)
