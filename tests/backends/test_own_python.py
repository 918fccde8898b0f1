"""The project backend runs a project as its authors do, and is not led astray by their settings."""

import socket
from dataclasses import replace
from textwrap import dedent

import pytest
from own_python import lock_of, use_python

from patchbench.backends.interface import ANYTHING
from patchbench.building.recording import build_task, record_reference
from patchbench.confinement import jail
from patchbench.errors import UnmetNeedError
from patchbench.tasks.task import Entry, Project, SuiteSettings

SOURCE = """
import sys

class Maths:
    def double(self, x):
        return [y * 2 for y in [x]][0]

def shout(text):
    return text.upper()

if __name__ == "__main__":
    print(shout(sys.argv[1]))
"""
TESTS = """
import multiprocessing, socket, subprocess, sys, threading
import pytest
from lib import Maths

def check_double(three):
    assert Maths().double(three) == 6

def check_command():
    assert subprocess.check_output([sys.executable, "-m", "lib", "a"]) == b"A\\n"

def check_pool():
    with multiprocessing.Pool(1) as pool:
        assert pool.map(abs, [-1]) == [1]

def check_server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=lambda: server.accept()[0].send(b"x")).start()
        assert socket.create_connection(server.getsockname()).recv(1) == b"x"

def check_warnings_are_errors():
    with pytest.raises(UserWarning):
        __import__("warnings").warn("careful")
"""
SETTINGS = """
[pytest]
python_functions = check_*
filterwarnings = error::UserWarning
addopts = -x -n 2 --cov lib --cov-report=html --strict-markers
"""
FILES = {
    "tests/test_lib.py": TESTS,
    "tests/conftest.py": "import lib, pytest\n@pytest.fixture\ndef three(): return 3\n",
    "tox.ini": SETTINGS,
}
BUG = {"src/lib.py": SOURCE.replace("y * 2", "y + 2")}


def project_of(lock, files=FILES, **more):
    support = {path: dedent(text).encode() for path, text in files.items()}
    settings = SuiteSettings(tests=("tests/test_lib.py",), pythonpath=("src",))
    return Project({"src/lib.py": SOURCE}, support, settings=settings, lock=lock, **more)


def built(grader, project):
    survey = grader.run(project, {}, trace=True)
    record, _ = record_reference(grader, project, lenient=True, coverage=True, survey=survey)
    return build_task(grader, Entry("lib"), "It is wrong.", project, record, BUG, runs=1)


def names(checks):
    return {name.rpartition("check_")[2] for name in checks.visible}


@pytest.fixture
def namespaces():
    if not jail.support().namespaces:
        pytest.skip("a loopback of its own needs user namespaces")


@pytest.fixture
def old_python(monkeypatch):
    return use_python("3.8", monkeypatch)


@pytest.mark.parametrize("old", [False, True], ids=["this Python", "Python 3.8 and pytest 6"])
def test_a_suite_with_settings_processes_and_a_server(old, grader, namespaces, request):
    lock = lock_of("pytest<7", python=request.getfixturevalue("old_python")) if old else lock_of()
    task = built(grader, project_of(lock, needs=frozenset({"loopback"})))
    everything = {"double", "command", "pool", "server", "warnings_are_errors"}
    assert names(task.record.checks) == everything
    assert names(task.record.coverage["src/lib.py::Maths.double"]) == {"double"}
    assert names(task.record.coverage[ANYTHING]) == {"command", "pool"}
    assert names(task.baseline.failing) == {"double"}
    assert "E   assert 5 == 6" in task.baseline.output

    def failing(source):
        return grader.grade(task, {"src/lib.py": source})

    assert failing(SOURCE.replace("y * 2", "y + y")).solved
    only_a_subprocess_sees = BUG["src/lib.py"].replace("upper", "lower")
    assert names(failing(only_a_subprocess_sees).failing) == {"double", "command"}
    broken = failing("import nonesuch\n")
    assert names(broken.failing) == everything
    assert "No module named 'nonesuch'" in broken.output


@pytest.mark.parametrize(("program", "reaches"), [("fc-list", False), ("python", True)])
def test_a_program_run_at_import_counts_only_if_it_could_reach_the_code(program, reaches, grader):
    tests = f"""
        import contextlib, subprocess
        with contextlib.suppress(OSError):
            subprocess.run([{program!r}, "--version"], capture_output=True)
        def test_nothing(): pass
    """
    survey = grader.run(project_of(lock_of(), {"tests/test_lib.py": tests}), {}, trace=True)
    assert (len(survey.passed.visible), ANYTHING in survey.imported) == (1, reaches)


def test_a_filter_that_is_given_no_file_cannot_reach_the_code(grader):
    tests = """
        import os, subprocess, sys
        def run(command, **more):
            subprocess.run(command, input=b"x", check=True, **more)
        def test_check_bare(): run(["cat"])
        def test_check_options(): run(["/usr/bin/head", "-n1"], close_fds=False)
        def test_check_file(): run(["cat", "src/lib.py"])
        def test_check_shell(): run("cat", shell=True)
        def test_check_system(): assert not os.system("cat src/lib.py | cat")
        def test_check_namesake(tmp_path):
            (tmp_path / "cat").symlink_to(sys.executable)
            run(["cat", "-V"], env={"PATH": str(tmp_path)})
    """
    survey = grader.run(project_of(lock_of(), {"tests/test_lib.py": tests}), {}, trace=True)
    assert len(survey.passed.visible) == 6
    assert names(survey.coverage[ANYTHING]) == {"file", "shell", "system", "namesake"}


def test_tests_reach_no_listener_and_no_file_of_the_hosts(grader, tmp_path, monkeypatch):
    decoy = tmp_path / "key"
    decoy.write_text("secret")
    monkeypatch.setenv("DECOY_KEY", "secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        tests = f"""
            import os, socket
            def test_file(): open({str(decoy)!r})
            def test_listener(): socket.create_connection({listener.getsockname()!r})
            def test_variable(): os.environ["DECOY_KEY"]
            def test_ourselves(): import patchbench
            def test_nothing(): pass
        """
        needs = frozenset({"loopback"} if jail.support().namespaces else ())
        outcomes = grader.run(project_of(lock_of(), {"tests/test_lib.py": tests}, needs=needs), {})
    assert (len(outcomes.found), outcomes.passed.visible) == (
        5,
        {"tests/test_lib.py::test_nothing"},
    )


def test_a_host_with_no_loopback_to_give_says_so_beforehand(task, grader, monkeypatch):
    monkeypatch.setattr(jail, "support", lambda: jail.Support(True, False, "refused"))
    project = replace(task.project, lock=lock_of(), needs=frozenset({"loopback"}))
    with pytest.raises(UnmetNeedError, match="loopback of their own"):
        grader.prepare(replace(task, project=project))
    assert grader.grade(replace(task, project=project), {}).status == "grader_error"
