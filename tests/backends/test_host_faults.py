"""A fault of the host never costs a patch its reward, and the grader recovers by itself."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from processes import eventually, fork_server

PAUSE = """
import os, time
open(f"paused-{os.getpid()}", "w").close()
while os.path.exists(f"paused-{os.getpid()}"):
    time.sleep(0.01)
"""


@pytest.fixture
def temp(task, tmp_path, monkeypatch):
    folder = tmp_path / "temp"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    return folder


def remove_links(temp):
    for top, folders, files in os.walk(temp):
        for path in (Path(top, name) for name in folders + files):
            if path.is_symlink():
                path.unlink()


CLEANERS = {
    "the whole folder": shutil.rmtree,
    "all that is in it": lambda temp: [shutil.rmtree(path) for path in temp.iterdir()],
    "only the links": remove_links,
    "only the waiting children's folders": lambda temp: [p.rmdir() for p in temp.glob("*/0*")],
}


@pytest.mark.parametrize("name", CLEANERS)
def test_a_right_fix_is_solved_after_the_temp_folder_was_cleaned(name, attempt, own_grader, temp):
    grader = own_grader()
    assert attempt("pass", grader).solved
    assert eventually(lambda: [len(os.listdir(p)) for p in temp.glob("*/0*")] == [0])
    CLEANERS[name](temp)
    assert attempt("import packaging.tags", grader).solved
    assert grader.isolation() == "full"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize(("kills", "status"), [(1, "graded"), (2, "crashed")])
def test_a_child_that_is_killed_is_graded_again_once(kills, status, number, attempt, own_grader):
    grader, seen = own_grader(), []
    _, root = fork_server(grader)
    with ThreadPoolExecutor() as pool:
        verdict = pool.submit(attempt, PAUSE, grader)
        for turn in range(2):
            [note] = eventually(lambda: [p for p in root.glob("*/paused-*") if p not in seen])
            seen.append(note)
            if turn < kills:
                os.kill(int(note.name.removeprefix("paused-")), number)
            else:
                note.unlink()
    assert (verdict.result().status, verdict.result().solved) == (status, kills == 1)


def test_a_patch_that_pleads_a_full_disk_is_still_graded(attempt):
    verdict = attempt("raise OSError(28, 'No space left on device')")
    assert (verdict.status, verdict.solved) == ("graded", False)


@pytest.mark.parametrize("start", ["trap '' CHLD;", "trap '' PROF ALRM HUP;", "exec <&- 2>&-;"])
def test_isolation_does_not_depend_on_how_the_host_was_started(start, task, host_command):
    script = """
        from patchbench.grading.grader import shared_grader
        print(shared_grader().isolation(), grade_patch(task, task.reference)[0])
    """
    command = ["bash", "-c", f'{start} exec "$@"', "bash", *host_command(script)]
    assert subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout == "full 1.0\n"


def test_a_child_gets_ready_without_trying_every_descriptor(task, run_host):
    """conda's Python has no close_range, and so would close a million one by one."""
    script = """
        import os
        from patchbench.confinement import in_process
        os.dup2(0, 200)
        os.closerange = None
        in_process._close_from(100)
        print(os.path.exists("/proc/self/fd/200"))
    """
    assert run_host(script) == "False\n"


@pytest.mark.slow
def test_hundreds_of_steps_under_seeded_faults_give_no_wrong_reward(tmp_path):
    """The disk is a small one of the test's own, in a mount namespace."""
    script = Path(__file__).parents[1] / "support" / "fault_injection.py"
    mount = f'mount -t tmpfs -o size=8m tmpfs {tmp_path} && TMPDIR={tmp_path} exec "$@"'
    if subprocess.run(["unshare", "-Urm", "true"]).returncode:
        pytest.skip("a private disk needs user namespaces")
    command = ["unshare", "-Urm", "sh", "-c", mount, "sh", sys.executable, script]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    tally = json.loads(done.stdout)
    assert tally["wrong"] == []
    assert tally["right"] >= 250
    assert min(tally["faults"].values()) >= 5
    assert tally["recovered"]
