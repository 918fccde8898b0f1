import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench import grade_patch, load_task
from patchbench.building.folders import build_directory
from patchbench.errors import InputError, TaskError
from patchbench.grading.grader import shared_grader
from patchbench.tasks import store
from patchbench.tasks.bugs import bug_json, read_bug
from patchbench.tasks.index import open_index
from patchbench.tasks.projects import write_project
from patchbench.tasks.task import Entry, Project

FORMAT_1 = Path(__file__).parents[1] / "data" / "task_format_1"
PROBES = "from buggy_code import double\ndef probe_five(): return double(5)\n"


def build(folder):
    return dict(build_directory(shared_grader(), folder))


def test_defaults_are_as_documented(make_task):
    task = make_task()
    assert task.entry == Entry("demo", "custom", "unknown", "general", 8, "demo")
    assert task.reward_mode == "progress"


@pytest.mark.parametrize(
    "name", ["buggy_code.py", "reference_code.py", "test_code.py", "probes.py", "task.json"]
)
def test_a_changed_task_is_refused_until_it_is_built_again(make_task, tasks_dir, name):
    make_task(probes=PROBES)
    file = tasks_dir / "demo" / name
    text = file.read_text()
    file.write_text(text.replace("wrong", "bad") if name == "task.json" else text + "# more\n")
    with pytest.raises(TaskError, match=f"run: patchbench tasks build {tasks_dir}/demo"):
        load_task("demo", tasks=tasks_dir)
    build(tasks_dir)
    assert load_task("demo", tasks=tasks_dir).id == "demo"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_are_the_same_task(make_task, tasks_dir, encoding):
    before = make_task(probes=PROBES)
    for file in (tasks_dir / "demo").iterdir():
        file.write_bytes(file.read_text().rstrip().replace("\n", "\r\n").encode(encoding))
    assert load_task("demo", tasks=tasks_dir).fingerprint == before.fingerprint


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("{", "not valid JSON"),
        ("[]", "JSON object"),
        ('{"id": "a"}', "no description"),
        ('{"id": "a b", "description": "x"}', "id must be"),
        ('{"id": "a", "description": "x", "max_step": 3}', "did you mean 'max_steps'"),
        ('{"id": "a", "description": "x", "max_steps": true}', "max_steps must be"),
        ('{"id": "a", "description": "x", "reward_mode": []}', "reward_mode must be"),
        ('{"id": "a", "description": "x", "split": "core"}', "split core is built in"),
        ('{"id": "easy_01", "description": "x"}', "used by a built-in task"),
    ],
)
def test_a_bad_task_json_is_named(write_task, tasks_dir, content, says):
    (write_task() / "task.json").write_text(content)
    with pytest.raises(TaskError, match=says):
        open_index(tasks_dir)


@pytest.mark.parametrize(
    ("missing", "says"),
    [
        ("buggy_code.py", "cannot read .*buggy_code.py"),
        ("reference_code.py", "neither reference_code.py"),
        ("test_code.py", "has no checks"),
    ],
)
def test_a_missing_file_is_named(write_task, missing, says):
    folder = write_task()
    (folder / missing).unlink()
    with pytest.raises(TaskError, match=says):
        raise build(folder)["demo"]


@pytest.mark.parametrize(
    ("change", "says"), [({"format": 3}, "upgrade PatchBench"), ({"checks": 5}, "damaged")]
)
def test_a_build_that_cannot_be_read_says_what_to_do(make_task, tasks_dir, change, says):
    make_task()
    file = tasks_dir / "demo" / "build.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(TaskError, match=says):
        load_task("demo", tasks=tasks_dir)


def test_tasks_are_found_at_any_depth_and_an_id_only_once(make_task, tasks_dir):
    make_task()
    (tasks_dir / "loop").symlink_to(tasks_dir)
    shutil.move(tasks_dir / "demo", tasks_dir / "a" / "b")
    assert open_index(tasks_dir).own_ids == ["demo"]
    shutil.copytree(tasks_dir / "a" / "b", tasks_dir / "a" / "b" / "inner")
    with pytest.raises(TaskError, match="the id demo is used by"):
        load_task("demo", tasks=tasks_dir)
    with pytest.raises(InputError, match="not a directory"):
        open_index(tasks_dir / "nowhere")


def test_tasks_of_a_shared_project_come_back_as_they_were_stored(tmp_path):
    task = load_task("cross_file_01")
    loose, packed = (
        replace(task, entry=replace(task.entry, id=name, split="mine"))
        for name in ("loose", "packed")
    )
    write_project(tmp_path, task.project)
    store.write_record(tmp_path, task.project, task.record)
    store.write_task(tmp_path / "tasks" / "loose", loose, tmp_path)
    store.write_pack(tmp_path, [packed])
    for _ in ("as stored", "and as built again"):
        for name in ("loose", "packed"):
            again = load_task(name, tasks=tmp_path)
            assert (again.fingerprint, again.baseline) == (task.fingerprint, task.baseline)
        assert not any(isinstance(result, TaskError) for result in build(tmp_path).values())


texts = st.lists(st.text("ab \f\u2028", max_size=3).map(lambda line: line + "\n")).map("".join)


@given(texts, texts)
def test_stored_changes_give_back_the_bug(reference, buggy):
    project = Project({"a.py": reference}, {})
    bug = read_bug(Path(), bug_json(project, {"a.py": buggy}), project)
    assert bug == {"a.py": buggy}


def test_tasks_stored_in_format_1_still_open():
    index = open_index(FORMAT_1)
    assert {name: index.load(name).fingerprint for name in index.own_ids} == {
        "loose": "f4ecb974a7c763dd415bd75f",
        "one_file": "e11edbecb31671fb4958568d",
        "packed": "1a9b33cc95ea6589083d8c3c",
    }
    for task in map(index.load, index.own_ids):
        assert shared_grader().grade(task, task.sources).failing == task.baseline.failing
        assert grade_patch(task, task.reference)[1]["all_tests_pass"]


def test_a_quick_task_is_recorded_with_the_keys_of_0_1(make_task, tasks_dir):
    make_task()
    then, now = (folder / "build.json" for folder in (FORMAT_1 / "one_file", tasks_dir / "demo"))
    assert list(json.loads(now.read_text())) == list(json.loads(then.read_text()))
