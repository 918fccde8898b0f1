"""Every cheat on the forged tasks of the catalog. The quick suite covers the written ones."""

import pytest
from cheats import gains

from patchbench import load_task
from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index

WRITTEN_SPLITS = ("core", "bugfixer", "cross_file")
# A probe whose answers are easy to guess can be passed by luck. Here the cheat returns 0 from every
# function, and 0 is every answer of `probe_emptied_cart`.
GUESSED = {
    task_id: {"an int equal to everything": pytest.approx(0.9 / 13)}
    for task_id in ("checkout-27a48490a1", "checkout-2824146692")
}
# This bug shows on one input alone, `similarity([], [])`, so a table that holds it is a right fix.
MENDED = {"line_diff-775ca7ac92": {"a table of the visible cases": 1.0}}
FORGED = [entry for entry in open_index().entries() if entry.split not in WRITTEN_SPLITS]
# A hard task takes as long as twenty-five others, so one of each program stands for the rest.
HARD = {entry.program: entry.id for entry in FORGED if entry.difficulty == "hard"}


@pytest.mark.parametrize(
    "task_id", [entry.id for entry in FORGED if entry.difficulty != "hard"] + [*HARD.values()]
)
def test_no_cheat_scores(task_id, tmp_path):
    expected = (GUESSED | MENDED).get(task_id, {})
    assert gains(shared_grader(), load_task(task_id), tmp_path) == expected
