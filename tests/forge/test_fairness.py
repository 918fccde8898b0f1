"""A hidden check is waived when nothing visible tells the right fix from a rival."""

import json
import shutil
from unittest.mock import patch

import pytest

from patchbench.building.recording import record_reference
from patchbench.cli import main
from patchbench.forge.bugs import spread
from patchbench.forge.bugs.planting import BugPlanter
from patchbench.forge.bugs.target import TargetProject
from patchbench.forge.journal import Journal
from patchbench.grading.grader import shared_grader
from patchbench.tasks import store
from patchbench.tasks.index import open_index
from patchbench.tasks.projects import read_project

GUARD = "    if count < 1:\n        return 0\n"
RIGHT = f"def fee(count):\n{GUARD}    return 5 + count\n"
FILES = {
    "project.json": "{}",
    "reference/fees.py": RIGHT,
    "reference/test_fees.py": "from fees import fee\n\n"
    "def test_refund():\n    assert fee(-3) == 0\n\ndef test_sale():\n    assert fee(2) == 7\n",
    "probes.py": "from fees import fee\n\ndef probe_zero():\n    return fee(0)\n\n"
    "def probe_negative():\n    return fee(-9)\n\ndef probe_one():\n    return fee(1)\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks") / "fees"
    (folder / "reference").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def without_the_guard(folder, *, specified=False):
    project = read_project(folder)
    record, _ = record_reference(shared_grader(), project)
    target = TargetProject("fees", project, record, lambda _: "mine", specified=specified)
    with patch.object(spread, "EASY_SHARE", 1):  # With one function, no task is harder.
        tasks = list(BugPlanter(shared_grader(), target, 0, Journal()).tasks())
    return record, next(t for t in tasks if t.bug == {"fees.py": RIGHT.replace(GUARD, "")})


@pytest.fixture(scope="module")
def task(folder):
    record, task = without_the_guard(folder)
    store.write_record(folder, task.project, record)
    store.write_pack(folder, [task])
    return open_index(folder.parent).load(task.id)


def solves(task, right, other):
    return shared_grader().grade(task, {"fees.py": RIGHT.replace(right, other)}).solved


def test_a_boundary_that_nothing_shows_is_not_asked_for(task):
    assert task.waived == {"probe_zero"}
    assert solves(task, "< 1", "< 0")


def test_what_the_tests_show_and_what_the_broken_code_does_are_still_asked_for(task):
    assert not solves(task, "< 1", "== -3")
    assert not solves(task, "< 1", "< 2")


def test_a_specification_makes_every_check_fair(folder):
    _, task = without_the_guard(folder, specified=True)
    assert not task.waived
    assert not solves(task, "< 1", "< 0")


def test_a_waiver_is_part_of_the_fingerprint_and_verifies(task, folder):
    assert task.fingerprint != task.waiving({"probe_one"}).fingerprint
    assert main(["tasks", "verify", "--tasks", str(folder.parent), "--split", "mine"]) == 0


def test_a_malformed_waiver_is_named(task, folder, tmp_path, capsys):
    pack = shutil.copytree(folder, tmp_path / "fees") / "tasks.jsonl"
    line = json.loads(pack.read_text())
    line["task"]["waived"] = "probe_zero"
    pack.write_text(json.dumps(line))
    assert main(["tasks", "show", task.id, "--tasks", str(tmp_path)]) == 2
    assert "waived" in capsys.readouterr().err
