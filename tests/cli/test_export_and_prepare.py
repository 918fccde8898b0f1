import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from own_python import THIS_PYTHON
from written import FILES, TESTS, write_files

from patchbench import load_task
from patchbench.building import recording
from patchbench.cli import main
from patchbench.tasks.export import export_task
from patchbench.verdict import Checks

FORMAT_2 = Path(__file__).parents[1] / "data" / "task_format_2"


@pytest.fixture
def run(capsys):
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())


def plain_pytest(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", folder.name]
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=folder.parent, env=env, capture_output=True, text=True)
    return done.stdout.splitlines()[-1].partition(" in ")[0]


def test_list_can_leave_out_the_built_in_tasks(run):
    _, out, _ = run("tasks", "list", "--tasks", FORMAT_2, "--no-builtin", "--json")
    assert [task["id"] for task in json.loads(out)] == ["locked", "moved", "planted"]
    assert run("tasks", "list", "--no-builtin")[0] == 2


def test_list_can_keep_one_difficulty(run):
    every = json.loads(run("tasks", "list", "--split", "core", "--json")[1])
    _, out, _ = run("tasks", "list", "--split", "core", "--difficulty", "hard", "--json")
    assert json.loads(out) == [task for task in every if task["difficulty"] == "hard"] != []
    code, _, error = run("tasks", "list", "--split", "core", "--difficulty", "Hard")
    assert code == 2 and "easy, hard, medium" in error


def test_show_states_the_needs_and_the_time_limit(run):
    _, out, _ = run("tasks", "show", "locked", "--tasks", FORMAT_2)
    assert "its own Python 3.11, with 5 packages; needs loopback; time limit 100 s" in out


def test_an_export_follows_added_and_removed_files_and_holds_nothing_hidden(run, tmp_path):
    work = tmp_path / "work"
    run("tasks", "export", "moved", work, "--tasks", FORMAT_2)
    assert {path.name for path in work.glob("src/*")} == {"lib.py", "old.py"}
    run("tasks", "export", "moved", work, "--tasks", FORMAT_2, "--reference")
    assert {path.name for path in work.glob("src/*")} == {"lib.py", "factors.py"}
    everything = b"".join(path.read_bytes() for path in work.rglob("*") if path.is_file())
    assert not any(word in everything for word in (b"test_three", b"test_more", b"probe_five"))
    assert (work / "run.sh").stat().st_mode & 0o100
    assert plain_pytest(work) == "1 passed, 1 deselected"
    assert run("grade", "moved", work, "--tasks", FORMAT_2)[0] == 0


def test_an_export_never_writes_through_a_link(run, tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "src").symlink_to(tmp_path)
    assert run("tasks", "export", "moved", tmp_path / "work", "--tasks", FORMAT_2)[0] == 2
    assert not (tmp_path / "lib.py").exists()


def test_an_export_keeps_the_cases_whose_ids_have_changed(tmp_path):
    tests = b"""import pytest
@pytest.mark.parametrize("name", ["renamed", "added"])
def test_whole(name): pass
@pytest.mark.parametrize("name", ["renamed", "bad"])
def test_part(name): assert name != "bad"
@pytest.mark.parametrize("name", ["renamed"])
def test_none(name): assert False
"""
    kept, left_out = ["whole[old]", "part[old]"], ["part[bad]", "none[old]"]
    kept, left_out = ([f"tests/test_lib.py::test_{n}" for n in ids] for ids in (kept, left_out))
    task = load_task("planted", tasks=FORMAT_2)
    project = replace(task.project, support={"tests/test_lib.py": tests, "tests/test_x.py": b"1/0"})
    record = replace(task.record, checks=Checks(frozenset(kept)), left_out=dict.fromkeys(left_out))
    export_task(replace(task, project=project, record=record), tmp_path / "work")
    assert plain_pytest(tmp_path / "work") == "3 passed, 2 deselected"


def test_a_written_task_gets_its_own_python_here_and_after_a_copy(run, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MAX_RUNS", 1)
    monkeypatch.setenv("PATCHBENCH_CACHE", str(tmp_path / "cache"))
    files = {
        "project.json": json.dumps({"python": THIS_PYTHON, "packages": ["six<1.17"]}),
        "reference/pytest.ini": "[pytest]\npython_functions = test_* check_*\n",
        "reference/tests/test_stats.py": f"{TESTS}def check_six():\n    import six\n"
        "    assert six.__version__ == '1.16.0'\n",
    }
    folder, copy = write_files(tmp_path / "mine", FILES | files), tmp_path / "copy"
    assert run("tasks", "build", folder)[:2] == (
        0,
        "built stats: the bug fails 1 of 2 visible tests\n",
    )
    assert "six==1.16.0" in json.loads((folder / "lock.json").read_text())["lock"]["packages"]

    shutil.copytree(folder, copy)
    shutil.rmtree(tmp_path / "cache" / "venvs-v1")
    assert run("tasks", "prepare", "--tasks", copy)[0] == 0
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert list(tmp_path.glob("cache/venvs-v1/*/venv"))
    assert run("tasks", "verify", "--tasks", copy)[:2] == (0, "1 of 1 tasks verified\n")

    _, out, _ = run(
        "tasks", "export", "stats", tmp_path / "my work", "--tasks", copy, "--reference"
    )
    done = subprocess.run(["bash", "-c", out.splitlines()[-1]], capture_output=True, text=True)
    assert " 2 passed " in done.stdout
    assert run("grade", "stats", tmp_path / "my work", "--tasks", copy)[0] == 0

    (copy / "project.json").write_text(json.dumps({"python": THIS_PYTHON}))
    assert "run: patchbench tasks build" in run("tasks", "show", "stats", "--tasks", copy)[2]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"python": 3.10}, 'in quotes, such as "3.11"'),
        ({"python": "3.99"}, "3.99"),
        ({"packages": ["six==1.16.0"]}, 'set "python" too'),
        ({"needs": ["loopback"]}, 'set "python" too'),
        ({"python": THIS_PYTHON, "packages": ["-e ."]}, "is not a requirement"),
    ],
)
def test_a_python_or_package_that_cannot_be_had_is_named(run, tmp_path, options, says):
    write_files(tmp_path, FILES | {"project.json": json.dumps(options)})
    code, _, err = run("tasks", "build", tmp_path)
    assert (code, says in err, err.count("\n")) == (2, True, 1)


def test_prepare_names_a_task_that_was_never_locked(run, tmp_path):
    folder = write_files(tmp_path, FILES | {"project.json": '{"python": "3.99"}'})
    code, _, err = run("tasks", "prepare", "--tasks", folder)
    assert (code, "run: patchbench tasks build" in err) == (2, True)
