"""Every cheat on every forged task of the catalog. The quick suite covers the written ones."""

import pytest
from cheats import gains

from patchbench import load_task
from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index

WRITTEN_SPLITS = ("core", "bugfixer", "cross_file")
# A probe that asks only for errors is passed by a program that refuses everything. Here the cheat
# makes every token equal to "-", so no formula parses, and `probe_malformed` gets its answer.
GUESSED = {"spreadsheet-a4833eedd7": {"equal to all of its own type": pytest.approx(0.075)}}


@pytest.mark.parametrize(
    "task_id", [entry.id for entry in open_index().entries() if entry.split not in WRITTEN_SPLITS]
)
def test_no_cheat_scores(task_id, tmp_path):
    assert gains(shared_grader(), load_task(task_id), tmp_path) == GUESSED.get(task_id, {})
