import pytest

from patchbench import grade_patch
from patchbench.errors import UnsoundTaskError

COIN = "import os\nfrom buggy_code import double\n"
RIGHT = "def double(x):\n    return x + x\n"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"reference": "def double(x):\n    return 4\n"}, "reference fails test_three: assert 4"),
        ({"reference": "def double(:\n"}, "reference does not compile"),
        ({"reference": "import nothing_here\n"}, "reference fails test_code.py: ModuleNotFound"),
        ({"buggy": RIGHT}, "no check catches the bug"),
        ({"tests": "import pytest\ndef test_a(): pytest.skip('later')"}, "test_a: Skipped: later"),
        ({"tests": "x = 1"}, "no test or probe was found"),
        ({"probes": "def probe_a(): return object()"}, "probe_a: .* not plain data"),
        ({"probes": "def probe_a(: pass"}, "probes.py: SyntaxError"),
        ({"probes": COIN + "def probe_a(): return os.urandom(8)"}, "differ between runs: probe_a"),
        ({"probes": "def probe_a(): return id(None)"}, "differ between runs: probe_a"),
        (
            {
                "hidden": COIN + "import pytest\n@pytest.mark.parametrize('n', range(30))\n"
                "def test_a(n): assert double(3) == 6 or os.urandom(1)[0] % 2"
            },
            "differ between runs: .*test_a.* on the buggy code",
        ),
    ],
)
def test_an_unsound_task_is_refused_with_its_cause(make_task, tasks_dir, files, cause):
    with pytest.raises(UnsoundTaskError, match=cause):
        make_task(**files)
    assert not (tasks_dir / "demo" / "build.json").exists()


def test_hidden_tests_alone_make_a_task(make_task):
    task = make_task(tests=None, hidden=COIN + "def test_secret(): assert double(5) == 10")
    assert task.baseline.output == "No visible test fails, but 1 hidden check still fails."
    assert grade_patch(task, RIGHT)[0] == 1


def test_a_syntax_error_can_be_the_bug(make_task):
    task = make_task(buggy="def double(x)\n    return x * 2\n")
    assert "buggy_code.py:1: SyntaxError" in task.baseline.output
    assert len(task.baseline.failing) == 2


def test_a_slow_test_is_allowed_ten_times_its_time_on_the_reference(make_task):
    slow = """
    import time
    def test_slow():
        end = time.process_time() + 0.25
        while time.process_time() < end: pass
    """
    limits = make_task(hidden=slow).record.cpu_limits
    assert limits == {"test_hidden.py::test_slow": 3.0}


def test_a_test_may_pass_by_an_error_that_its_decorator_expects(make_task):
    tests = """
    import functools, pytest
    from buggy_code import double
    def expects_type_error(test):
        @functools.wraps(test)
        def wrapper():
            with pytest.raises(TypeError): test()
        return wrapper
    @expects_type_error
    def test_none(): double(None)
    def test_three(): assert double(3) == 6
    """
    assert grade_patch(make_task(tests=tests), RIGHT)[1]["all_tests_pass"]


def test_skipped_and_xfailed_tests_are_left_out_however_they_are_marked(make_task):
    tests = """
        import unittest, pytest
        from buggy_code import double

        def test_three(): assert double(3) == 6
        @pytest.mark.skip(reason="slow")
        def test_skip(): pass
        @pytest.mark.xfail(reason="known")
        def test_xfail(): assert double(1) == 0
        @pytest.mark.xfail(run=False)
        def test_not_run(): pass
        class TestCase(unittest.TestCase):
            @unittest.expectedFailure
            def test_expected(self): self.fail()
            @unittest.skip("slow")
            def test_skipped(self): pass
    """
    task = make_task(tests=tests)
    assert task.record.checks.visible == {"test_code.py::test_three"}
    assert len(task.record.left_out) == 5
    assert task.record.left_out["test_code.py::test_xfail"] == "XFailed: known"
