import gzip
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchbench import load_task
from patchbench.building.folders import build_directory
from patchbench.errors import TaskError
from patchbench.grading.grader import shared_grader
from patchbench.tasks import store
from patchbench.tasks.index import open_index
from patchbench.tasks.objects import Objects
from patchbench.tasks.projects import read_project, write_project
from patchbench.tasks.task import Entry, Project, ReferenceRecord, SuiteSettings, Task
from patchbench.verdict import Checks, Verdict

SAMPLE = Path(__file__).parents[1] / "data" / "task_format_2"
FINGERPRINTS = {
    "locked": "7232b73cc5673daf907b771a",
    "moved": "2e3875c15ad2bf6238a3f092",
    "planted": "3251651d03a82fd5f3561f9d",
}


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "sample")


def fingerprints(directory):
    index = open_index(directory)
    return {name: index.load(name).fingerprint for name in index.own_ids}


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_the_frozen_sample_opens_whole():
    assert fingerprints(SAMPLE) == FINGERPRINTS
    locked = load_task("locked", tasks=SAMPLE)
    assert (locked.project.lock.python, locked.project.needs) == ("3.11", {"loopback"})
    assert (locked.record.seconds, locked.record.time_limit) == (20, 100)
    assert list(locked.record.left_out) == ["tests/test_lib.py::test_broken"]
    assert locked.project.support["tests/data.bin"] == b"\0\xff\r\n"
    assert locked.project.executable == {"run.sh"}


@pytest.mark.parametrize("name", ["planted", "moved"])
def test_the_frozen_sample_grades_as_recorded(name):
    task = load_task(name, tasks=SAMPLE)
    assert shared_grader().grade(task, {}).failing == task.baseline.failing
    assert shared_grader().grade(task, task.solution).solved


def test_a_solution_may_add_and_remove_files():
    task = load_task("moved", tasks=SAMPLE)
    assert task.sources.keys() == {"src/lib.py", "src/old.py"}
    assert (task.solution["src/old.py"], task.solution["src/factors.py"]) == (None, "TWO = 2\n")


def test_building_again_changes_nothing_and_mends_a_lost_record(sample):
    shutil.rmtree(sample / "locked")
    (sample / "lib" / "build.json").unlink()
    assert all(isinstance(task, Task) for _, task in build_directory(shared_grader(), sample))
    for name in ("lib/build.json", "lib/tasks/planted/build.json", "moved/build.json"):
        assert (sample / name).read_text() == (SAMPLE / name).read_text()


def test_a_directory_survives_zip_and_a_checkout_that_changes_line_ends(sample, tmp_path):
    shutil.unpack_archive(shutil.make_archive(tmp_path / "z", "zip", sample), tmp_path / "unzipped")
    git = ["git", "-c", "core.autocrlf=true", "-c", "user.name=a", "-c", "user.email=a@b"]
    for command in ("init", "add .", "commit -m a", "clone . ../cloned"):
        subprocess.run([*git, *command.split()], cwd=sample, check=True, capture_output=True)
    assert b"\r\n" in (tmp_path / "cloned" / "lib" / "project.json").read_bytes()
    assert fingerprints(tmp_path / "cloned") == fingerprints(tmp_path / "unzipped") == FINGERPRINTS


def test_one_project_of_a_directory_opens_in_place_but_not_when_copied_alone(tmp_path):
    assert open_index(SAMPLE / "lib").load("planted").id == "planted"
    shutil.copytree(SAMPLE / "lib", tmp_path / "lib")
    with pytest.raises(TaskError, match="copy the whole tasks directory, with its _files"):
        load_task("planted", tasks=tmp_path)


@pytest.mark.parametrize(
    ("content", "says"),
    [(None, "missing"), (b"", "damaged"), (gzip.compress(b"TWO = 3\n"), "damaged")],
    ids=["removed", "emptied", "swapped"],
)
def test_a_lost_file_is_named_and_writing_it_again_mends_it(sample, content, says):
    project = read_project(sample / "lib")
    stored = (path for path in sample.glob("_files/*/*"))
    [file] = [path for path in stored if gzip.decompress(path.read_bytes()) == b"TWO = 2\n"]
    file.unlink()
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(TaskError, match=f"{file}, which holds src/factors.py, is {says}; copy"):
        load_task("planted", tasks=sample)
    write_project(sample / "lib", project, directory=sample)
    assert fingerprints(sample) == FINGERPRINTS


def rewrite_listing(folder, **changes):
    objects, name = (
        Objects.above(folder),
        json.loads((folder / "project.json").read_text())["files"],
    )
    listing = objects.get_json(name, "") | changes
    edit(folder / "project.json", files=objects.put_json(listing))


@pytest.mark.parametrize(
    "path", ["../x", "/x", "a//b", "a/./b", "", "a\0", ".git/config", "a/.GIT/x", "src", "x" * 256]
)
def test_a_path_that_leaves_the_project_or_cannot_be_written_is_refused(sample, path):
    rewrite_listing(sample / "lib", hidden={path: Objects.above(sample).put(b"")})
    with pytest.raises(TaskError, match=r"not the path of a file inside|both a file and a folder"):
        load_task("planted", tasks=sample)
    edit(sample / "moved" / "task.json", changes=[[path, 0, 0, "x"]])
    with pytest.raises(TaskError, match=r"not the path of a file inside|both a file and a folder"):
        load_task("moved", tasks=sample)


@pytest.mark.parametrize("name", ["../../lib/project.json", 5, None, "A" * 64])
def test_a_hash_is_never_taken_for_a_path(sample, name):
    rewrite_listing(sample / "lib", hidden={"x": name})
    with pytest.raises(TaskError, match="for a hash"):
        load_task("planted", tasks=sample)


def test_a_task_cannot_name_a_project_outside_its_directory(sample):
    shutil.copytree(sample, sample.with_name("other"))
    edit(sample / "lib/tasks/planted/task.json", project="../../../../other/lib")
    with pytest.raises(TaskError, match="project must be a folder in"):
        load_task("planted", tasks=sample)


@pytest.mark.parametrize("file", ["task.json", "project.json", "build.json"])
def test_a_later_format_asks_for_an_upgrade(sample, file):
    edit(sample / "moved" / file, format=3, novelty=True)
    with pytest.raises(TaskError, match="in task format 3; upgrade PatchBench"):
        load_task("moved", tasks=sample)


def commit_of_history(number):
    """A task whose tree and checks differ a little from those of every other."""
    sources = {f"pkg{n % 20}/m{n}.py": f"# {hash((n, 1))}\n" * 30 for n in range(600)}
    sources |= {f"pkg0/new{number}.py": "", f"pkg{number % 20}/m{number}.py": f"X = {number}\n"}
    checks = frozenset(f"test_m.py::test_{n}" for n in [*range(3000), 3000 + number])
    project = Project(sources, {"test_m.py": b""}, settings=SuiteSettings(("test_m.py",)))
    record, bug = ReferenceRecord(Checks(checks), {}), {f"pkg0/new{number}.py": None}
    return Task(Entry(f"t{number}"), "x", "progress", project, record, bug, Verdict("graded"))


def test_tasks_with_trees_of_their_own_share_their_files_also_when_written_at_once(tmp_path):
    def write(number):
        task, folder = commit_of_history(number), tmp_path / f"t{number}"
        write_project(folder, task.project, directory=tmp_path)
        store.write_task(folder, task, folder)
        return task.id, task.fingerprint

    def size():
        return sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file())

    with ThreadPoolExecutor(4) as pool:
        written = dict(pool.map(write, [0, 0, 0, 0]))
        one = size()
        written |= pool.map(write, range(1, 9))
    assert fingerprints(tmp_path) == written
    assert (size() - one) / 8 < one / 5
    assert not list(tmp_path.rglob(".*"))


names = st.text("ab é", min_size=1, max_size=3)


@settings(max_examples=25)
@given(st.dictionaries(names, st.text()), st.dictionaries(names.map("t/{}".format), st.binary()))
def test_any_files_come_back_exactly(tmp_path, sources, support):
    write_project(tmp_path, Project(sources, support))
    again = read_project(tmp_path)
    assert (again.reference, again.support) == (sources, support)
