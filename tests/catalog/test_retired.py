"""The forged tasks of version 0.1.0 are still there, but only for those who ask."""

import json
import random
from pathlib import Path

import pytest

from patchbench import PatchBenchEnv
from patchbench.cli import main
from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index
from patchbench.tasks.task import digest

RELEASED = Path(__file__).parents[1] / "data" / "release_0_1" / "catalog.json"


@pytest.fixture(scope="module")
def retired():
    return [open_index().load(entry.id) for entry in open_index().entries("retired")]


def test_each_has_the_fingerprint_and_the_baseline_that_it_was_released_with(retired):
    def facts(task):
        failing = task.baseline.failing
        return [task.id, task.fingerprint, sorted(failing.visible), sorted(failing.probes)]

    now = {"tasks": len(retired), "digest": digest(sorted(map(facts, retired)))}
    assert now == json.loads(RELEASED.read_text())


def test_a_seeded_sample_grades_as_recorded(retired):
    for task in random.Random(0).sample(retired, 20):
        assert shared_grader().grade(task, task.sources).failing == task.baseline.failing, task.id
        assert shared_grader().grade(task, task.reference).solved, task.id


def test_they_are_listed_and_drawn_only_when_asked_for(retired, capsys):
    name, env = retired[0].id, PatchBenchEnv()
    assert "retired" not in open_index().splits()
    for options, listed in ([], False), (["--split", "retired"], True):
        assert main(["tasks", "list", *options]) == 0
        assert (name in capsys.readouterr().out) is listed
    assert env.reset(task_id=name).task_id == name
    assert env.reset(split="retired", seed=1).task_id in {task.id for task in retired}


def test_a_run_that_was_begun_on_their_old_split_is_taken_up(retired, tmp_path):
    name = next(task.id for task in retired if task.program == "cron")
    command = ["eval", "--agent", "reference", "--split", "test", "--out", str(tmp_path)]
    assert main([*command, "--task", name]) == 0
    before = (tmp_path / "episodes.jsonl").read_text()
    assert main(command) == 0
    assert (tmp_path / "episodes.jsonl").read_text() == before


def test_they_do_not_count_as_part_of_another_split(retired, tmp_path, capsys):
    name = next(task.id for task in retired if task.program == "cron")
    options = ["--agent", "reference", "--split", "train", "--task", name]
    assert main(["eval", *options, "--out", str(tmp_path)]) == 2
    assert "leave out --split" in capsys.readouterr().err
