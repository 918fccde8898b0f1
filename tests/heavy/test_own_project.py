"""examples/own_project.sh: forge, evaluate, compare and report, as a user would."""

import os
import subprocess
import sys
from pathlib import Path

from patchbench.evaluation.folder import read_run

EXAMPLE = Path(__file__).parents[2] / "examples" / "own_project.sh"
SOURCE = """
def postage(grams):
    if grams <= 500:
        return 300
    return 300 + (grams - 500) * 2


def rebate(cents, percent):
    off = cents * percent // 100
    return cents - off
"""
TESTS = "from shop import postage, rebate\n" + "".join(
    f"\ndef test_postage_{n}():\n    assert postage({500 + n}) == {300 + 2 * n}\n"
    f"\ndef test_rebate_{n}():\n    assert rebate(200, {n}) == {200 - 2 * n}\n"
    for n in range(0, 60, 10)
)


def test_it_plays_just_the_tasks_forged_from_the_project(tmp_path):
    project, out = tmp_path / "my shop", tmp_path / "my results"
    project.mkdir()
    (project / "shop.py").write_text(SOURCE)
    (project / "test_shop.py").write_text(TESTS)
    env = {
        **os.environ,
        "COUNT": "4",
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    subprocess.run([EXAMPLE, project, out, "--agent", "reference"], env=env, check=True)
    assert [episode.solved for episode in read_run(out / "noop").episodes] == [False] * 4
    assert [episode.solved for episode in read_run(out / "model").episodes] == [True] * 4
    assert list((out / "model").glob("*.html"))
