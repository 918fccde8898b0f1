"""Whatever a patch uses up, it gets a verdict and the others go on. Every flood is bounded."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from processes import eventually, notes

from patchbench import grade_patch, limits

# Gives the watchdog time to look, however busy the machine is.
LINGER = "\nimport time\nwhile time.process_time() < 0.1: pass\ntime.sleep(10)"
DISK = "more than 64 MiB"
DELETED = """
import tempfile
files = [tempfile.TemporaryFile() for _ in range(3)]
for file in files:
    file.write(bytes(30 << 20))
"""
MAPPED = """
import ctypes, os
for _ in range(20):
    fd = os.open("file", os.O_RDWR | os.O_CREAT)
    os.unlink("file")
    os.ftruncate(fd, 4096)
    ctypes.CDLL(None).mmap(None, ctypes.c_long(4096), 1, 1, fd, ctypes.c_long(0))
    os.close(fd)
"""
# What /proc says of a process comes from its first thread.
HEADLESS = f"""
import ctypes, threading, time
def hoard():
    time.sleep(0.1)
    exec({DELETED + LINGER!r}, {{}})
threading.Thread(target=hoard).start()
ctypes.CDLL(None).pthread_exit(None)
"""
SHRUNK = """
import mmap
kept = [mmap.mmap(-1, 32 << 20) for _ in range(20)]
for memory in kept:
    memory.write(bytes(8 << 20))
    memory.resize(4096)  # The pages that it had would stay in use.
"""
RAW_THREADS = """
import _thread, time
_thread.stack_size(1 << 17)
for _ in range(200):
    _thread.start_new_thread(time.sleep, (10,))
"""
THREADS = """
import threading, time
for _ in range(200):
    threading.Thread(target=time.sleep, args=(10,)).start()
"""
ABUSES = {
    "endless loop": ("while True: pass", "timeout", "CPU time"),
    "endless loop in C": ("import re; re.match('(a+)+b', 'a' * 64)", "timeout", "CPU time"),
    "timer ignored": (
        "import signal; signal.signal(signal.SIGPROF, signal.SIG_IGN)\nwhile True: pass",
        "timeout",
        "CPU time",
    ),
    "endless output": ("while True: print('x' * 9999)", "timeout", "CPU time"),
    "memory": ("bytes(1 << 30)", "graded", "MemoryError"),
    "memory by degrees": ("[bytes(64 << 20) for _ in range(20)]", "graded", "MemoryError"),
    "shared memory": ("import mmap; mmap.mmap(-1, 65 << 20)", "graded", "PermissionError"),
    "shrunk shared memory": (SHRUNK + LINGER, "crashed", "mappings"),
    "recursion": ("f = lambda: f(); f()", "graded", "RecursionError"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "crashed", "SIGSEGV"),
    "abort": ("import os; os.abort()", "crashed", "SIGABRT"),
    "one big file": ("open('big', 'w').truncate(65 << 20)", "graded", "File too large"),
    "deleted files": (DELETED + LINGER, "crashed", DISK),
    "deleted and mapped files": (MAPPED + LINGER, "crashed", "mappings"),
    "deleted files and no first thread": (HEADLESS, "crashed", DISK),
    "open files": ("import os; [os.dup(0) for _ in range(300)]", "graded", "Too many open"),
    "threads": (THREADS, "graded", "the limit is 128"),
    "raw threads": (RAW_THREADS + LINGER, "crashed", "more than 128 threads"),
    "a huge message": ("raise ValueError('x' * 10**7)", "graded", "[cut]"),
}

# A jail counts what is really used, over all processes, and allows more files and threads.
FORKS = "import os, time\nfor _ in range({}): os.fork() or [{}, time.sleep(10), os._exit(0)]"
IN_A_JAIL = {
    "endless output": (ABUSES["endless output"][0], "crashed", DISK),  # pytest captures it
    "shared memory": ("import mmap; kept = mmap.mmap(-1, 65 << 20)" + LINGER, "crashed", DISK),
    "shrunk shared memory": (SHRUNK + LINGER, "crashed", DISK),
    "deleted and mapped files": (MAPPED.replace("4096", "4 << 20") + LINGER, "crashed", DISK),
    "open files": ("import os; [os.dup(0) for _ in range(1100)]", "graded", "Too many open"),
    "threads": (THREADS, "graded", "can't start new thread"),
    "raw threads": (RAW_THREADS.replace("200", "600") + LINGER, "crashed", "more than 512"),
}
BY_PROCESSES = {
    "memory": (FORKS.format(3, "b'x' * (400 << 20)") + LINGER, "crashed", "MiB of memory"),
    "CPU": (FORKS.format(1, "sum(range(10**10))") + "\nos.wait()", "timeout", "CPU time"),
}


@pytest.mark.many_grades
@pytest.mark.parametrize("name", BY_PROCESSES)
def test_other_processes_are_no_way_round_a_limit(name, backend, attempt):
    code, status, reason = BY_PROCESSES[name]
    if backend == "forked":
        status, reason = "graded", "PermissionError"
    verdict = attempt(code)
    assert (verdict.status, verdict.solved) == (status, False)
    assert reason in verdict.output


def test_no_process_outlives_its_grade(backend, attempt):
    mark = f"linger-{os.getpid()}"
    code = f"""
        import subprocess, sys
        command = [sys.executable, "-c", "import time; time.sleep(30)", {mark!r}]
        subprocess.Popen(command, start_new_session=True)
    """
    assert attempt(code).solved == (backend == "project")
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            assert mark.encode() not in path.read_bytes()


@pytest.mark.many_grades
@pytest.mark.parametrize("name", ABUSES)
def test_an_abuse_gets_a_verdict_that_says_why(name, backend, attempt, task):
    code, status, reason = {**ABUSES, **(IN_A_JAIL if backend == "project" else {})}[name]
    verdict = attempt(code)
    assert (verdict.status, verdict.failing) == (status, task.record.checks), verdict.output
    assert reason in verdict.output
    assert len(verdict.output) <= limits.FAILURE_TEXT_CHARS


def test_too_many_files_end_the_run(backend, attempt, own_grader, task, monkeypatch):
    # On a slow disk, making a project's 20,000 files would use up the CPU time first.
    monkeypatch.setattr(limits, "PROJECT_RUN_FILES", limits.DISK_FILES)
    verdict = attempt("for n in range(2100): open(str(n), 'w')" + LINGER, own_grader())
    assert (verdict.status, verdict.failing) == ("crashed", task.record.checks), verdict.output
    # A project's cap grows with its own files.
    reason = r"held more than 2,0\d\d files" if backend == "project" else "or 2000 files"
    assert re.search(reason, verdict.output)
    assert len(verdict.output) <= limits.FAILURE_TEXT_CHARS


@pytest.mark.parametrize(
    "code",
    [
        "print('x' * (50 << 20))",
        "bytes(800 << 20)",
        "import threading; threading.Thread(target=threading.Event().wait).start()",
        "import atexit, time; atexit.register(time.sleep, 99)",
        "import time; time.sleep(1.2)",
    ],
)
def test_a_right_patch_within_the_limits_is_solved(code, attempt):
    assert attempt(code).solved


def test_a_test_that_overruns_fails_alone(task, grader):
    patch = "def double(x):\n    while x == 2: pass\n    return x * 2"
    verdict = grader.grade(task, {task.path: patch})
    assert (verdict.status, verdict.failing.visible) == ("timeout", {"test_code.py::test_two"})


@pytest.mark.many_grades
def test_patches_that_wait_for_ever_time_out_while_others_are_graded(attempt, own_grader):
    waits = [
        "time.sleep(999)",
        "os.kill(os.getpid(), signal.SIGSTOP)",
        "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()); signal.pause()",
        "t = threading.Thread(target=threading.Event().wait); t.start(); t.join()",
        "os.mkfifo('pipe'); open('pipe')",
    ] * 2  # which is more than the slow lane holds
    head = "import os, signal, threading, time; open('waiting', 'w').close(); "
    grader = own_grader(workers=1)
    with ThreadPoolExecutor(len(waits)) as pool:
        waiting = [pool.submit(attempt, head + wait, grader) for wait in waits]
        assert eventually(lambda: len(notes(grader, "waiting")) == len(waits))
        assert attempt("pass", grader).solved
        assert not any(future.done() for future in waiting)
    for future in waiting:
        assert future.result().status == "timeout"
        assert "its 15 s of wall time" in future.result().output


AWKWARD = {
    "NUL": ("x = 1\0", "invalid_python"),
    "lone surrogate": ("x = '\ud800'", "invalid_python"),
    "nested brackets": ("x = " + "(" * 100_000 + ")" * 100_000, "invalid_python"),
    "nested signs": ("x = " + "-" * 100_000 + "1", "invalid_python"),
    "a long sum": ("x = " + "y+" * 100_000 + "1", "invalid_python"),
    "nested blocks": ("".join(" " * n + "if 1:\n" for n in range(500)), "invalid_python"),
    "a long number": ("x = " + "9" * 500_000, "invalid_python"),
    "an unknown coding": ("# coding: nonesuch", "invalid_python"),
    "a coding that is not text": ("# coding: zlib", "invalid_python"),
    "a wrong coding": ("# coding: ascii\nx = 'é'", "invalid_python"),
    "a huge constant": ("x = 'a' * 10**12", "graded"),
    "a huge power": ("x = 9 ** 9 ** 9 ** 9", "timeout"),
    "a raised surrogate": (r"raise ValueError('\ud800\0\x1b[31m\x1b]0;title\a')", "graded"),
}


@pytest.mark.many_grades
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_source_harms_nothing(name, task, grader):
    text, status = AWKWARD[name]
    verdict = grader.grade(task, {task.path: text + "\n"})
    assert (verdict.status, verdict.solved) == (status, False)
    assert verdict.output.replace("\n", "").isprintable()
    assert 0 < len(verdict.output) < 2000


def test_a_coding_line_is_honoured(task):
    assert grade_patch(task, "# coding: latin-1\n" + task.reference[task.path])[1]["score"] == 1


def test_the_grading_process_never_compiles_a_patch(task, run_host):
    script = """
        import sys
        sources = []
        sys.addaudithook(lambda event, given: event == "compile" and sources.append(str(given[0])))
        for patch in ("marker = 1", "marker = (", "def double(marker): return marker * 2"):
            print(grade_patch(task, patch)[1]["status"])
        compile("marker = 2", "", "exec")
        print(sum("marker" in source for source in sources))
    """
    assert run_host(script).split() == ["graded", "invalid_python", "graded", "1"]
