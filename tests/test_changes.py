"""Changes as agents submit them: with new files, edited tests and litter among the fix."""

import json
import os
import subprocess
from dataclasses import replace

import pytest

from patchbench import grade_patch, limits, load_task
from patchbench.changes import edit_files, graded_changes, task_files
from patchbench.cli import main
from patchbench.edits import BadEdit, Diff, Replacement, Replacements, Rewrite
from patchbench.grading.grader import shared_grader
from patchbench.patches import grade_edit
from patchbench.tasks.export import export_task

TASK = load_task("cross_file_01")
FILES = task_files(TASK)


def adding(path, text="x = 1"):
    return f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+{text}\n"


def git(folder, *arguments):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@a", *arguments]
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def worked_in(tmp_path_factory):
    """A repository in which the fix moves code to a new file, among much else."""
    folder = tmp_path_factory.mktemp("repository")
    export_task(TASK, folder)
    git(folder, "init")
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Broken")
    export_task(TASK, folder, reference=True)
    (folder / "billing/money.py").rename(folder / "billing/new money.py")
    (folder / "billing/_money.py").write_text(TASK.reference["billing/money.py"])
    (folder / "billing/money.py").write_text("from billing._money import *\n")
    (folder / "billing/empty.py").touch()
    (folder / "billing/tax.py.orig").write_text("litter\n")
    (folder / "billing/link.py").symlink_to("tax.py")
    (folder / "test_billing.py").write_text("def test_nothing(): pass\n")
    (folder / "conftest.py").write_text("raise SystemExit\n")
    (folder / "plot.png").write_bytes(b"\x89PNG\0\0")
    (folder / "latin.txt").write_bytes(b"caf\xe9\n")
    (folder / "progress.log").write_bytes(b"1%\r2%\n")
    git(folder, "add", "-A")
    return folder


LEFT_OUT = ["billing/link.py", "conftest.py", "latin.txt", "plot.png", "test_billing.py"]


@pytest.mark.parametrize("options", ["", "--binary", "-C -C", "--no-prefix", "--color", "-U0"])
def test_a_real_diff_is_graded_without_what_is_protected(worked_in, options):
    diff = git(worked_in, "diff", "--cached", *options.split()).decode(errors="surrogateescape")
    _, info, _ = grade_edit(shared_grader(), TASK, Diff(diff))
    assert (info["all_tests_pass"], info["ignored"]) == (True, LEFT_OUT)


def test_the_command_grades_a_folder_and_its_diff_alike(worked_in, tmp_path, capsys):
    (tmp_path / "change").write_bytes(git(worked_in, "diff", "--cached"))
    for given in (worked_in, tmp_path / "change"):
        assert main(["grade", TASK.id, str(given), "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["info"]["ignored"] == LEFT_OUT


def test_a_whole_folder_can_remove_a_file_and_a_partial_one_cannot(tmp_path):
    export_task(TASK, tmp_path, reference=True)
    (tmp_path / "billing/tax.py").unlink()
    assert main(["grade", TASK.id, str(tmp_path)]) == 1
    (tmp_path / "test_billing.py").unlink()
    assert main(["grade", TASK.id, str(tmp_path)]) == 0


def test_a_diff_with_nothing_left_is_a_bad_edit_that_lists_what_went():
    mode = "diff --git a/billing/tax.py b/billing/tax.py\nold mode 100644\nnew mode 100755\n"
    _, info, _ = grade_edit(shared_grader(), TASK, Diff(adding("a.pyc") + adding("json.py") + mode))
    assert (info["status"], info["ignored"]) == ("bad_edit", ["billing/tax.py", "json.py"])


def test_a_protected_part_need_not_apply():
    stale = "--- a/test_billing.py\n+++ b/test_billing.py\n@@ -1 +1 @@\n-no such line\n+pass\n"
    edited = edit_files(TASK, FILES, Diff(stale + adding("/testbed/billing/a.py")))
    assert edited == ({"billing/a.py": "x = 1\n"}, ["test_billing.py"])


def test_whole_files_may_add_a_source():
    patch = {**TASK.reference, "/testbed/billing/_tax.py": TASK.reference["billing/tax.py"]}
    _, info = grade_patch(TASK, {**patch, "billing/tax.py": "from billing._tax import *"})
    assert (info["all_tests_pass"], info["ignored"]) == (True, [])


def test_a_source_named_without_its_folder_is_not_added_beside_it():
    with pytest.raises(BadEdit, match=r"billing/tax\.py defines the same"):
        edit_files(TASK, FILES, Rewrite({"tax.py": FILES["billing/tax.py"]}))
    assert edit_files(TASK, FILES, Rewrite({"tax.py": "def other(): ...\n"}))[0].keys() == {
        "tax.py"
    }


@pytest.mark.parametrize("path", ["conftest.py", "test_billing.py", "decimal.py"])
def test_only_an_ungraded_edit_writes_a_protected_path(path):
    files = {**FILES, path: ""}
    for edit in (Rewrite({path: "x"}), Replacements((Replacement(path, "", "x"),))):
        assert edit_files(TASK, files, edit, graded=False) == ({path: "x\n"}, [])
        with pytest.raises(BadEdit, match="not a source"):
            edit_files(TASK, files, edit)


@pytest.mark.parametrize("graded", [True, False])
@pytest.mark.parametrize(
    "path", ["../a.py", "billing/../a.py", "/tmp/a.py", "/testbed/../a.py", "billing", "a\0.py"]
)
def test_no_edit_leaves_the_folder_or_replaces_one(path, graded):
    for edit in (Rewrite({path: "x"}), Diff(adding(path))):
        with pytest.raises(BadEdit):
            edit_files(TASK, FILES, edit, graded)


def test_a_submission_loses_litter_and_what_did_not_change():
    changes = {**FILES, "a.py": "x\r\n", "a.py~": "x", "gone.py": None, "billing/tax.py": None}
    assert graded_changes(TASK, changes) == ({"a.py": "x\n", "billing/tax.py": None}, [])
    assert graded_changes(TASK, {"test_billing.py": None}) == ({}, ["test_billing.py"])


def test_a_source_that_the_solution_removes_can_be_removed():
    task = replace(TASK, bug={**TASK.bug, "decimal.py": "x = 1\n"})
    assert graded_changes(task, {"decimal.py": None}) == ({"decimal.py": None}, [])


def test_hidden_files_are_neither_named_nor_displaced():
    hidden = {"oracle.py": b"", "cases/one.txt": b""}
    task = replace(TASK, project=replace(TASK.project, hidden=hidden))
    changes = dict.fromkeys(["oracle/__init__.py", "cases", "other.py"], "x\n")
    assert graded_changes(task, changes) == ({"other.py": "x\n"}, [])


def test_added_files_are_bounded_over_an_episode_and_the_code_is_the_last_to_go():
    scratch = {f"out/{number}.txt": "" for number in range(limits.ADDED_FILES)}
    kept, ignored = graded_changes(TASK, {**scratch, "billing/z.py": "x\n"})
    assert (len(kept), "billing/z.py" in kept, len(ignored)) == (limits.ADDED_FILES, True, 1)
    large = dict.fromkeys("abcd", "x" * limits.PATCH_BYTES)
    assert graded_changes(TASK, {**large, "e": "x"})[1] == ["d"]
    for files in (scratch, large):
        with pytest.raises(BadEdit, match="At most"):
            edit_files(TASK, {**FILES, **files}, Rewrite({"billing/z.py": "x"}))
