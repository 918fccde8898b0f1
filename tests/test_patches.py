import subprocess
import sys

import pytest
from worked import BUGGY, ONE_OF_TWO, SOLVED

from patchbench import PatchBenchAction, grade_many, grade_patch
from patchbench.errors import InputError


@pytest.mark.parametrize(
    "patch",
    [
        {"buggy_code.py": SOLVED},
        "\ufeff" + SOLVED.replace("\n", "\r\n").rstrip(),
        f"```python\n{SOLVED}```",
        PatchBenchAction(fixed_code=SOLVED),
    ],
    ids=["mapping", "windows", "fenced", "action"],
)
def test_every_form_of_a_patch_earns_the_same(patch):
    assert grade_patch("medium_01", patch) == grade_patch("medium_01", SOLVED)


def test_what_is_no_patch_is_an_input_error():
    with pytest.raises(InputError, match="a patch is"):
        grade_patch("medium_01", {"buggy_code.py": None})


def test_a_batch_keeps_its_order_and_outlives_bad_items():
    good = [("medium_01", patch) for patch in (SOLVED, BUGGY, ONE_OF_TWO, "(")] * 5
    results = grade_many([("nothing", SOLVED), *good, ("medium_01", 7), None])
    assert results[1:-2] == [grade_patch(*item) for item in good[:4]] * 5
    assert [reward for reward, _ in results[1:5]] == [0.9375, 0.5, 0.625, 0.0]
    for reward, info in (results[0], *results[-2:]):
        assert (reward, info["status"]) == (0.0, "grader_error")
    assert "there is no task 'nothing'" in results[0][1]["error"]


@pytest.mark.parametrize("action", [{"give_up": True}, {"read": "test_code.py"}, {"search": "x"}])
def test_an_action_that_is_no_patch_is_the_models_fault_and_not_the_graders(action):
    [(reward, info)] = grade_many([("medium_01", PatchBenchAction(**action))])
    assert (reward, info["status"], info["tests_failing"]) == (0.0, "bad_edit", 2)


def test_ctrl_c_ends_the_patches_that_are_under_way():
    script = """
import atexit, signal, threading
from patchbench import grade_many
from patchbench.grading.grader import shared_grader
grader, statuses = shared_grader(), set()
grade, once, main = grader.grade, threading.Lock(), threading.get_ident()
def note(*arguments, **options):
    if once.acquire(blocking=False):
        threading.Timer(1, signal.pthread_kill, (main, signal.SIGINT)).start()
    statuses.add((verdict := grade(*arguments, **options)).status)
    return verdict
grader.grade = note
atexit.register(lambda: print(*statuses))
try:
    grade_many([("medium_01", "import time; time.sleep(99)")] * 50)
except KeyboardInterrupt:
    print("interrupted")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    # Left to run, each would have ended as a timeout.
    assert done.stdout.split() == ["interrupted", "grader_error"], done.stderr


def test_a_script_needs_no_main_guard_no_openenv_and_may_fork():
    script = """
import os, sys
from patchbench import grade_patch, load_task
task = load_task("medium_01")
print(grade_patch(task, task.reference)[0], flush=True)
if os.fork() == 0:
    print(grade_patch(task, task.sources)[0])
    sys.exit()
os.wait()
print(grade_patch(task, task.reference)[0], "openenv" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["0.9375", "0.5", "0.9375", "False"], "")
