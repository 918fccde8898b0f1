"""The tasks that were forged from the catalog's programs."""

import ast
import json
import lzma
import random
import shutil
import subprocess
import sys
from collections import Counter, defaultdict

import pytest

from patchbench.building import folders
from patchbench.forge import catalog
from patchbench.forge.bugs.reach import is_large
from patchbench.grading.grader import shared_grader
from patchbench.syntax import outermost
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
    assert sum(80 <= "".join(p.reference.values()).count("\n") <= 400 for p in projects) >= 30
    assert all(project.spec for project in projects)


def test_every_split_has_hard_tasks_and_they_are_those_of_the_large_programs(tasks):
    assert {task.entry.split for task in tasks if task.difficulty == "hard"} == set(SPLITS)
    for task in tasks:
        assert (task.difficulty == "hard") == is_large(task.reference.values()), task.id
        assert not task.withheld, task.id


def test_every_task_fails_a_visible_test_and_a_probe_without_looping(tasks):
    for task in tasks:
        assert task.baseline.status == "graded"
        assert task.baseline.failing.visible
        assert task.baseline.failing.probes
        assert not task.record.checks.hidden


def test_a_quarter_have_several_bugs_and_some_of_those_cross_files(tasks):
    assert 4 * sum(task.origin["bugs"] > 1 for task in tasks) >= len(tasks)
    assert any(len(task.bug) > 1 for task in tasks)
    assert len({m["kind"] for task in tasks for m in task.origin["mutations"]}) >= 12


def test_no_linter_rule_finds_more_in_a_broken_file_than_in_its_reference(tasks, tmp_path):
    pairs = []
    for task in tasks:
        for path, text in task.bug.items():
            broken, right = tmp_path / task.id / path, tmp_path / task.entry.program / path
            for file, content in ((broken, text), (right, task.reference[path])):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(content)
            pairs.append((str(broken), str(right)))
    # These depend on the folders, which here hold only some of a program's files.
    options = "--ignore=INP001,N999,I001 --select=ALL --preview --isolated --no-cache"
    command = [sys.executable, "-m", "ruff", "check", *options.split(), "--output-format=json"]
    found = defaultdict(Counter)
    for report in json.loads(subprocess.run([*command, tmp_path], capture_output=True).stdout):
        found[report["filename"]][report["code"]] += 1
    assert sum(bool(found[right]) for _, right in pairs) > len(pairs) / 2
    assert not {broken: new for broken, right in pairs if (new := found[broken] - found[right])}


def test_mending_the_first_bug_of_a_hard_task_only_changes_the_symptom(tasks):
    hard = [task for task in tasks if task.difficulty == "hard"]
    assert all(task.origin["chain"] and task.origin["bugs"] >= 5 for task in hard)
    for task in random.Random(0).sample(hard, 4):
        path, _, name = task.origin["mutations"][0]["function"].partition("::")
        lines = task.sources[path].splitlines(keepends=True)
        right = task.reference[path].splitlines(keepends=True)
        lines[_lines_of(name, task.sources[path])] = right[_lines_of(name, task.reference[path])]
        verdict = shared_grader().grade(task, {**task.sources, path: "".join(lines)})
        assert verdict.failing.visible, task.id
        assert verdict.output != task.baseline.output, task.id


def _lines_of(name, text):
    function = dict(outermost(ast.parse(text)))[name]
    return slice(function.lineno - 1, function.end_lineno)


def test_a_seeded_sample_grades_as_recorded(tasks):
    for task in random.Random(0).sample(tasks, 60):
        assert shared_grader().grade(task, task.sources) == task.baseline, task.id
        assert shared_grader().grade(task, task.reference).solved, task.id


def test_the_catalog_is_under_five_megabytes():
    files = [p for p in catalog.PROGRAMS.parent.rglob("*") if "__pycache__" not in p.parts]
    assert sum(path.stat().st_size for path in files if path.is_file()) < 5_000_000


@pytest.mark.slow
def test_rebuilding_a_program_gives_the_tasks_that_are_shipped(tmp_path):
    shipped = catalog.PROGRAMS / "ring_buffer"
    copy = shutil.copytree(shipped, tmp_path / shipped.name)
    (copy / "tasks.jsonl.xz").unlink()
    catalog.forge_program(shared_grader(), copy)
    rebuilt, known = ((folder / "tasks.jsonl.xz").read_bytes() for folder in (copy, shipped))
    assert lzma.decompress(rebuilt).decode() == lzma.decompress(known).decode()


def test_building_a_program_writes_its_pack_back_as_it_was(tmp_path, monkeypatch):
    shipped = catalog.PROGRAMS / "ring_buffer"
    copy = shutil.copytree(shipped, tmp_path / shipped.name)
    monkeypatch.setattr(folders, "CATALOG", tmp_path)
    built = dict(folders.build_directory(shared_grader(), copy))
    assert len(built) == catalog.TASKS_PER_PROGRAM
    assert not (copy / "tasks.jsonl").exists()
    rebuilt, known = ((folder / "tasks.jsonl.xz").read_bytes() for folder in (copy, shipped))
    assert lzma.decompress(rebuilt) == lzma.decompress(known)
