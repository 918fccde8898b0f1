"""The grader's queues, and what happens to it when its caller copies it or gives up."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from processes import eventually, fork_server

from patchbench.grading.grader import Grader, shared_grader

WAIT = "import time\nopen('waiting', 'w').close()\ntime.sleep(999)\n"


def test_long_suites_cannot_starve_quick_tasks_and_can_be_abandoned(make_task):
    quick = make_task()
    long = replace(quick, record=replace(quick.record, seconds=100.0, time_limit=500.0))
    grader = Grader(1)
    _, root = fork_server(grader)
    with ThreadPoolExecutor(20) as pool:
        slow = [pool.submit(grader.grade, long, {long.path: WAIT}, n) for n in range(20)]
        try:
            assert eventually(lambda: grader.waiting == 18 and len([*root.glob("*/waiting")]) == 2)
            assert grader.grade(quick, quick.reference).solved
            assert not any(future.done() for future in slow)
        finally:
            for client in range(20):
                grader.abandon(client)
    assert {future.result().status for future in slow} == {"grader_error"}
    assert (grader.waiting, grader.grade(long, long.reference).solved) == (0, True)
    grader.close()


def test_progress_counts_the_checks_that_have_ended(make_task):
    task, told = make_task(), []
    shared_grader().grade(task, {}, on_progress=lambda *counts: told.append(counts))
    assert told == [(1, 2), (2, 2)]


def test_a_copy_of_a_grader_in_use_works(make_task):
    task = make_task()
    for twin in (copy.deepcopy(shared_grader()), pickle.loads(pickle.dumps(shared_grader()))):
        assert twin.grade(task, task.reference).solved
        twin.close()
