"""The same patch gets the same verdict and the same text, whatever the host is like."""

import os
from concurrent.futures import ThreadPoolExecutor

from processes import fork_server

TESTS = """
import locale, random, tempfile, time
import pytest
from buggy_code import double

def test_set_order():
    assert list({"ant", "bee", "cat", "dog", "eel", "fox"}) * (6 - double(3)) == []

def test_random():
    assert random.random() * (double(3) - 6) == 0

def test_paths_and_addresses():
    assert double(3) == 6, (tempfile.mkdtemp(), __file__, object(), double)

def test_time_zone():
    assert time.localtime(0)[:4] == (1970, 1, 1, 0)

def test_encoding():
    with open("text", "w") as file:
        file.write("é")
    assert open("text", "rb").read() == b"\\xc3\\xa9"

def test_warning():
    __import__("warnings").warn("old", DeprecationWarning)

@pytest.mark.parametrize("text", ["a b", "[x]", "a::b", "é"])
def test_ids(text):
    assert double(3) == 6
"""
SCRIPT = """
    import os, signal, socket, sys
    from dataclasses import replace
    from patchbench.grading.grader import Grader
    if "HOSTILE" in os.environ:
        signal.signal(signal.SIGPROF, signal.SIG_IGN)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGPROF, signal.SIGCHLD})
        socket.setdefaulttimeout(0.001)
        os.umask(0o077)
    grader = Grader(1)
    for plain in (True, False):
        way = replace(task, record=replace(task.record, plain=plain))
        for sources in (task.sources, task.reference):
            verdict = grader.grade(way, sources)
            print(ascii((verdict.status, sorted(verdict.failing.visible), verdict.output)))
"""
PLUGIN = "def pytest_pyfunc_call(pyfuncitem):\n    return True\n"


def test_a_hostile_host_changes_neither_verdict_nor_text(make_task, run_host, tmp_path):
    task = make_task(tests=TESTS)
    assert (len(task.record.checks), len(task.baseline.failing)) == (10, 7)
    folder = tmp_path / "a folder with é"
    (folder / "temp").mkdir(parents=True)
    (folder / "pytest.ini").write_text("[pytest]\naddopts = -x -k nothing\npython_functions = no\n")
    (folder / "conftest.py").write_text(PLUGIN)
    (folder / "passer.py").write_text(PLUGIN)
    (folder / "buggy_code.py").write_text("double = None\n")
    (folder / "passer-1.dist-info").mkdir()
    (folder / "passer-1.dist-info" / "entry_points.txt").write_text("[pytest11]\npasser = passer\n")
    hostile = {
        **dict.fromkeys(["HOSTILE", "PY_COLORS", "FORCE_COLOR", "PYTHONOPTIMIZE", "CI"], "1"),
        "PYTEST_ADDOPTS": "-x -k nothing --tb=no",
        "PYTEST_PLUGINS": "passer",
        "PYTHONPATH": str(folder),
        "PYTHONHASHSEED": "7",
        "PYTHONWARNINGS": "error::DeprecationWarning",
        "TZ": "Asia/Tokyo",
        "LC_ALL": "POSIX",
        "LANG": "tr_TR.ISO-8859-9",
        "COLUMNS": "20",
        "TMPDIR": str(folder / "temp"),
    }
    calm = run_host(SCRIPT)
    assert run_host(SCRIPT, cwd=folder, env=os.environ | hostile) == calm
    buggy, reference, *general = calm.splitlines()
    assert general == [buggy, reference]
    assert ascii(task.baseline.output) in buggy
    assert reference.startswith("('graded', [], ")
    assert not any(mark in buggy for mark in ("0x", "\\x1b", "patchbench-"))
    assert list((folder / "temp").iterdir()) == []


def test_waiting_for_a_cpu_is_not_held_against_a_patch(attempt, own_grader):
    """Six share one CPU, so each takes well over the second that it may use."""
    grader = own_grader(workers=6)
    os.sched_setaffinity(fork_server(grader)[0], {min(os.sched_getaffinity(0))})
    work = "import time\nwhile time.process_time() < 0.4: pass"
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(lambda _: attempt(work, grader).solved, range(6)))
