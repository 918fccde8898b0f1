"""The grader outlives its fork server, and nothing outlives the grader."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from processes import children, descriptors, eventually, fork_server, running

# It waits until the test removes its note.
WAIT = "import os, time\nopen('note', 'w').close()\nwhile os.path.exists('note'): time.sleep(0.02)"


@pytest.fixture
def temp(task, tmp_path, monkeypatch):
    """The temp directory of graders that start from now on."""
    folder = tmp_path / "temp"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


def note_in(temp, other_than=None):
    def notes():
        paths = (os.path.join(top, "note") for top, _, names in os.walk(temp) if "note" in names)
        return [path for path in paths if path != other_than]

    [note] = eventually(notes)
    return note


def test_a_fork_server_killed_while_idle_is_replaced(attempt, own_grader, temp):
    grader = own_grader()
    assert attempt("pass", grader).solved
    pid, root = fork_server(grader)
    spares = children(pid)
    os.kill(pid, signal.SIGKILL)
    assert eventually(lambda: not running(pid))
    assert attempt("pass", grader).solved
    assert fork_server(grader)[0] != pid
    assert eventually(lambda: not any(map(running, spares)))
    assert not root.exists()


@pytest.mark.parametrize(("kills", "status"), [(1, "graded"), (2, "grader_error")])
def test_only_a_second_death_in_one_grade_is_a_grader_error(
    kills, status, attempt, own_grader, temp
):
    grader, note = own_grader(), None
    with ThreadPoolExecutor() as pool:
        verdict = pool.submit(attempt, WAIT, grader)
        for _ in range(kills):
            note = note_in(temp, other_than=note)
            os.kill(fork_server(grader)[0], signal.SIGKILL)
        if kills == 1:
            os.unlink(note_in(temp, other_than=note))
    assert (verdict.result().status, verdict.result().solved) == (status, kills == 1)
    assert attempt("pass", grader).solved
    grader.close()
    assert list(temp.iterdir()) == []


def test_nothing_outlives_a_host_that_is_killed(host_command, temp):
    stubborn = "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\n"
    command = host_command(f"grade_patch(task, {stubborn + WAIT!r})")
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temp)}) as host:
        try:
            note_in(temp)
            [server] = children(host.pid)
            family = {server, *children(server)}
        finally:
            host.kill()
    assert len(family) > 1
    assert eventually(lambda: not any(map(running, family)))
    assert list(temp.iterdir()) == []


BAD = [
    "raise ValueError",
    "(",
    "import os; os._exit(0)",
    "import os; os.abort()",
    "import os; os.closerange(0, 256)",
    "import os; os.kill(os.getpid(), 9)",
    "import signal; signal.setitimer(signal.ITIMER_PROF, 0.001)\nwhile True: pass",
    "import threading; threading.Thread(target=threading.Event().wait).start(); 1 / 0",
    "import os; os.mkdir('closed', 0); os.mkfifo('pipe'); os.symlink('..', 'up'); os._exit(1)",
    "import os\nfor _ in range(30): os.mkdir('d' * 200); os.chdir('d' * 200)\nos._exit(1)",
]


@pytest.mark.slow
def test_a_thousand_bad_patches_leave_nothing_behind(attempt, own_grader, temp):
    def everything():
        homes = [path for path in root.iterdir() if path.name != "packages"]
        return len(children(pid)), len(homes), descriptors(pid), descriptors(os.getpid())

    grader = own_grader(workers=2)
    assert attempt("pass", grader).solved
    pid, root = fork_server(grader)
    assert eventually(lambda: everything()[:2] == (2, 2))  # one spare child a worker
    before = everything()
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda code: attempt(code, grader), BAD * 100))
    assert {v.status for v in verdicts} == {"graded", "invalid_python", "crashed", "timeout"}
    assert not any(verdict.solved for verdict in verdicts)
    eventually(lambda: all(now <= then for now, then in zip(everything(), before, strict=True)))
    assert max(now - then for now, then in zip(everything(), before, strict=True)) == 0
    assert fork_server(grader)[0] == pid
    grader.close()
    assert not running(pid)
    assert list(temp.iterdir()) == []
