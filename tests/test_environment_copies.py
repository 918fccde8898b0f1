"""Trainers pickle, copy and fork their environments."""

import copy
import multiprocessing
import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from live_server import wait_until
from worked import BUGGY, ONE_OF_TWO, SOLVED

from patchbench import PatchBenchAction, PatchBenchEnv, load_task
from patchbench.grading.grader import Grader

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
COPIERS = pytest.mark.parametrize(
    "copier",
    [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))],
    ids=["deepcopy", "pickle"],
)


def step(env, **fields):
    return env.step(PatchBenchAction(**fields))


@COPIERS
def test_a_fresh_environment_is_copied_with_its_settings(copier, make_task, tasks_dir):
    task = make_task()
    env = copier(PatchBenchEnv(tasks_dir, "pass_fraction", grader=Grader(1)))
    env.reset(task_id=task.id)
    assert step(env, files=task.sources).reward == 0.5
    assert step(env, files=task.reference).reward == 1


@COPIERS
def test_a_copy_of_an_episode_goes_its_own_way(copier):
    env = PatchBenchEnv()
    env.reset(task_id="medium_01")
    step(env, patched_code=ONE_OF_TWO)
    step(env, bash="echo before > notes")
    other = copier(env)
    assert step(other, bash="cat notes; echo after > notes").test_output == "before\n"
    obs = step(other, patched_code=SOLVED)
    assert (obs.step_number, obs.done) == (2, True)
    obs = step(env, bash="cat notes")
    assert (obs.test_output, obs.buggy_code, obs.step_number) == ("before\n", ONE_OF_TWO, 1)


def in_a_fork(work):
    """Whether `work` returns, rather than raising or hanging, in a child of this process."""
    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join(60)
    child.kill()
    return child.exitcode == 0


def test_a_fork_plays_on_while_a_thread_of_its_parent_runs_a_command():
    env = PatchBenchEnv()
    env.reset(task_id="medium_01")
    with env.episode.workspace.folder() as folder:
        testbed = f"{folder}/testbed"

    def play():
        assert step(env, bash="cat buggy_code.py; touch childs").test_output == BUGGY
        assert step(env, patched_code=SOLVED).reward == 0.9375
        env.close()

    with ThreadPoolExecutor() as pool:
        running = pool.submit(step, env, bash="touch begun; until [ -e go ]; do sleep .1; done; ls")
        wait_until(lambda: os.path.exists(f"{testbed}/begun"))
        played = in_a_fork(play)
        open(f"{testbed}/go", "w").close()
        assert running.result().test_output.split() == [
            "begun",
            "buggy_code.py",
            "go",
            "test_code.py",
        ]
    assert played


def test_a_fork_plays_on_while_a_thread_of_its_parent_is_graded():
    env = PatchBenchEnv()
    env.reset(task_id="medium_01")

    def play():
        env.reset(task_id="medium_01")
        assert step(env, patched_code=SOLVED).reward == 0.9375

    with ThreadPoolExecutor() as pool:
        running = pool.submit(step, env, patched_code=f"import time\ntime.sleep(2)\n{ONE_OF_TWO}")
        with pytest.raises(TimeoutError):
            running.result(0.3)
        assert in_a_fork(play)
        assert running.result().reward == 0.625


def test_a_fork_plays_on_while_a_thread_of_its_parent_first_reads_a_task():
    task, reading, go = load_task("medium_01"), threading.Event(), threading.Event()

    class SlowFiles(dict):
        def items(self):
            reading.set()
            go.wait(120)
            return super().items()

    def play(files):
        env = PatchBenchEnv()
        env.start(replace(task, project=replace(task.project, support=files(task.project.support))))
        assert "def test_simple_row" in step(env, read="test_code.py").test_output

    with ThreadPoolExecutor() as pool:
        running = pool.submit(play, SlowFiles)
        reading.wait(120)
        played = in_a_fork(lambda: play(dict))
        go.set()
        running.result()
    assert played
