"""The tasks that were forged from the catalog's programs."""

import random
import shutil
from collections import defaultdict

import pytest

from patchbench.forge import catalog
from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index

SPLITS = ("train", "validation", "test")


@pytest.fixture(scope="module")
def tasks():
    index = open_index()
    return [index.load(entry.id) for split in SPLITS for entry in index.entries(split)]


def test_there_are_a_thousand_distinct_tasks(tasks):
    assert len({tuple(sorted(task.bug.items())) for task in tasks}) == len(tasks) >= 1000


def test_thirty_programs_of_a_working_size_each_lie_in_one_split(tasks):
    splits = defaultdict(set)
    for task in tasks:
        splits[task.entry.program].add(task.entry.split)
    projects = {task.entry.program: task.project for task in tasks}.values()
    assert all(len(names) == 1 for names in splits.values())
    assert set().union(*splits.values()) == set(SPLITS)
    assert len(projects) >= 30
    assert sum(len(project.reference) > 1 for project in projects) >= 10
    for project in projects:
        assert 80 <= sum(text.count("\n") for text in project.reference.values()) <= 400
        assert project.spec


def test_every_task_fails_a_visible_test_and_a_probe_without_looping(tasks):
    for task in tasks:
        assert task.baseline.status == "graded"
        assert task.baseline.failing.visible
        assert task.baseline.failing.probes
        assert not task.record.checks.hidden


def test_a_third_have_several_bugs_and_some_of_those_cross_files(tasks):
    assert 3 * sum(task.origin["bugs"] > 1 for task in tasks) >= len(tasks)
    assert any(len(task.bug) > 1 for task in tasks)
    assert len({m["kind"] for task in tasks for m in task.origin["mutations"]}) >= 12


def test_a_seeded_sample_grades_as_recorded(tasks):
    for task in random.Random(0).sample(tasks, 60):
        assert shared_grader().grade(task, task.sources) == task.baseline, task.id
        assert shared_grader().grade(task, task.reference).solved, task.id


def test_the_catalog_is_under_five_megabytes():
    files = [p for p in catalog.PROGRAMS.parent.rglob("*") if "__pycache__" not in p.parts]
    assert sum(path.stat().st_size for path in files if path.is_file()) < 5_000_000


def test_rebuilding_a_program_gives_the_tasks_that_are_shipped(tmp_path):
    shipped = catalog.PROGRAMS / "ring_buffer"
    copy = shutil.copytree(shipped, tmp_path / shipped.name)
    (copy / "tasks.jsonl").unlink()
    catalog.forge_program(shared_grader(), copy)
    assert (copy / "tasks.jsonl").read_text() == (shipped / "tasks.jsonl").read_text()
