from contextlib import closing

import pytest

from patchbench import load_task
from patchbench.errors import InputError
from patchbench.workspace import Workspace, snapshots

SHOW = (
    "find . /tmp -mindepth 1 -printf '%p %y %m %l\\n' | grep -av '^./.git' | sort; "
    "find . /tmp -type f -exec cksum {} + | sort | cksum"
)


@pytest.fixture
def pair():
    task = load_task("easy_01")
    with closing(Workspace(task)) as first, closing(Workspace(task)) as second:
        yield first, second


def copy_over(pair, command):
    before = snapshots.survey(pair[0])
    assert pair[0].run(command, 30).exit_code == 0
    snapshots.restore(pair[1], snapshots.changes_since(pair[0], before)[0])


def test_a_second_folder_follows_the_first_through_odd_changes(pair, tmp_path):
    (decoy := tmp_path / "decoy").mkdir()
    (decoy / "file").write_text("untouched")
    for command in (
        "mkdir -p a/b /tmp/c; echo 1 > a/b/f; echo 2 > a/file; mkfifo p; echo 3 > $'\\xff\\n'",
        f"rm -r a; ln -s {decoy} a; ln -s {decoy}/file l; chmod 500 buggy_code.py; rm test_code.py",
        "rm a l; mkdir a; echo 4 > a/file; echo 5 > l; rmdir /tmp/c; echo 6 > /tmp/c",
        "echo 7 > l",
    ):
        copy_over(pair, command)
        assert pair[1].run(SHOW, 30) == pair[0].run(SHOW, 30)
        assert pair[1].changes() == pair[0].changes()
    assert (decoy / "file").read_text() == "untouched"


def test_past_the_limit_code_is_kept_and_the_largest_files_are_not(pair, monkeypatch):
    monkeypatch.setattr("patchbench.limits.SNAPSHOT_BYTES", 1000)
    copy_over(pair, "yes | head -c 900 > code.py; yes | head -c 500 > log; echo > note")
    assert pair[1].changes()[0].keys() == {"code.py", "note"}


@pytest.mark.parametrize("path", ["testbed/../x", "given/x", "testbed", "/tmp/x"])
def test_a_path_outside_the_episode_is_refused(pair, path):
    with pytest.raises(InputError, match="no path in an episode"):
        snapshots.restore(pair[0], {path: None})
