"""Commands and edits see one set of files, and the changes to it are found exactly."""

import gc
import os
import pickle
import subprocess
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from processes import eventually
from shell_fixtures import BROKEN, RIGHT, SECONDS, Shell, library_task, marker, python, sleepers

from patchbench import limits
from patchbench.confinement.cleanup import remove_tree
from patchbench.errors import InputError
from patchbench.workspace import repository

MATHS = "src/lib/maths.py"


def test_edits_stay_in_memory_until_the_first_command(shell):
    shell.write({MATHS: RIGHT, "notes/a.txt": "é\r\n", "logo.png": None})
    changes = {MATHS: RIGHT, "notes/a.txt": "é\r\n", "logo.png": None}
    assert (shell.on_disk, shell.changes()) == (False, (changes, []))
    assert shell.bash("git status --short") == f" D logo.png\n M {MATHS}\n?? notes/\n"
    assert (shell.on_disk, shell.changes()) == (True, (changes, []))
    assert shell.paths() == ["notes/a.txt", "src/lib/__init__.py", MATHS, "tests/test_maths.py"]


def test_a_file_that_the_broken_program_lacks_is_not_there(open_shell):
    shell = open_shell(library_task(bug={"src/lib/__init__.py": None, "src/old.py": "x = 1\n"}))
    assert shell.bash("git ls-files; git status -s").split() == shell.paths()
    assert [path for path in shell.texts() if path.startswith("src")] == [MATHS, "src/old.py"]


def test_every_change_is_seen_however_it_hides_its_time(shell):
    keep_time = f"cp -p {MATHS} $TMPDIR/was; sleep 0.02; %s; touch -r $TMPDIR/was {MATHS}"
    for digit in "345":
        shell.bash(keep_time % f"printf {digit} | dd of={MATHS} bs=1 seek=30 conv=notrunc")
        assert shell.changes() == ({MATHS: BROKEN.replace("2", digit)}, [])
    shell.bash(f"git show HEAD:{MATHS} > {MATHS}; touch logo.png")
    assert shell.changes() == ({}, [])


def test_python_sees_each_of_several_quick_edits_of_the_same_size(shell):
    for digit in "345":
        shell.write({MATHS: BROKEN.replace("2", digit)})
        assert shell.python("from lib.maths import double; print(double(0))") == f"{digit}\n"
    for digit in "678":
        shell.bash(f"sed -i 's/[0-9]/{digit}/' {MATHS}")
        assert shell.python("from lib.maths import double; print(double(0))") == f"{digit}\n"


def test_files_last_and_the_rest_ends_with_the_command(shell, host):
    shell.bash("echo kept > $TMPDIR/a; echo too > ~/b; export NAME=1; cd src")
    here = "/testbed" if host == "namespaces" else shell.testbed
    assert shell.bash("cat $TMPDIR/a ~/b; cat; echo $NAME; pwd") == f"kept\ntoo\n\n{here}\n"


def test_tmp_is_the_episodes_own_on_every_host(open_shell, host):
    shell, name = open_shell(), f"/tmp/{marker()}"
    shell.bash(f"""
        set -e; mkdir -p {name}/a; cd {name}; printf '#!/bin/sh\\necho ran' > a/run
        chmod +x {name}/a/run; mv {name}/a {name}/b; ln -s {name}/b/run link
        cp -p {name}/b/run /dev/shm/copy; git init -q {name}/repository
    """)
    command = f"{name}/link; /dev/shm/copy; ls $TMPDIR/{os.path.basename(name)}"
    assert shell.bash(command) == "ran\nran\nb\nlink\nrepository\n"
    shell.python(f"import shutil; shutil.copytree('{name}', '{name}.2'); shutil.rmtree('{name}')")
    assert shell.bash(f"ls -d {name}*") == f"{name}.2\n"
    assert not os.path.exists(f"{name}.2")
    assert open_shell().run(f"ls {name}.2", SECONDS).exit_code == 2


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("echo a\0b", 2, "[A command cannot hold a NUL character.]\n"),
        ("echo '\ud800'", 0, "?\n"),
        ("", 0, ""),
        ("--version", 127, "bash: line 1: --version: command not found\n"),
        ("kill -9 $$", 137, ""),
        ("wc -c <<E\n" + "x" * limits.MIB + "\nE\nexit 3", 3, f"{limits.MIB + 1}\n"),
    ],
    ids=["NUL", "surrogate", "empty", "dash", "killed", "long"],
)
def test_an_odd_command_is_answered(shell, command, exit_code, output):
    result = shell.run(command, SECONDS)
    assert (result.exit_code, result.output) == (exit_code, output)


def test_what_no_text_can_stand_for_is_left_out_and_reveals_nothing(shell, tmp_path):
    (tmp_path / "decoy.py").write_text("secret")
    shell.bash(f"""
        ln -sf {tmp_path}/decoy.py {MATHS}; ln -s {tmp_path} folder; ln -s /dev/zero zero
        mkfifo pipe; truncate -s 400M huge; printf '\\377' > binary; echo more >> logo.png
        echo > $'new\\nline'; echo > $'\\377'; mkdir 'odd '; echo > 'odd /a'; chmod +x src/lib/__*
        mkdir shut; echo seen > shut/a; chmod 0 shut/a shut .
    """)
    left_out = ["\\udcff", "binary", "folder", "huge", "logo.png", "new\\nline", "odd ", "pipe"]
    assert shell.changes() == (
        {"shut/a": "seen\n"},
        [*left_out, "src/lib/__init__.py", MATHS, "zero"],
    )
    assert sorted(shell.texts()) == ["shut/a", "src/lib/__init__.py", "tests/test_maths.py"]
    shell.write({MATHS: RIGHT, "pipe": "text", "shut/b": "b"})
    with pytest.raises(InputError, match="folder is not a folder"):
        shell.write({"first.py": "", "folder/decoy.py": "overwritten"})
    assert shell.bash("cat pipe shut/b; ls first.py 2> /dev/null; true") == "textb"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["secret"]


def test_a_rigged_repository_runs_nothing_on_the_host(shell, tmp_path):
    hook = f"touch {tmp_path}/ran"
    shell.bash(f"git config core.fsmonitor '{hook}'; git config diff.external '{hook}'; echo > a")
    assert shell.changes() == ({"a": "\n"}, [])
    shell.bash(f"rm -r .git; ln -s {tmp_path} .git")
    assert shell.changes() == ({"a": "\n"}, [])
    shell.close()
    assert tmp_path.exists() and not list(tmp_path.iterdir())


@pytest.mark.parametrize("on_disk", [False, True])
@pytest.mark.parametrize(
    "changes",
    [
        *({path: ""} for path in ("src", f"{MATHS}/a", "first/a", "../a", ".git/HEAD")),
        {"a": "\ud800"},
    ],
    ids=ascii,
)
def test_an_edit_that_cannot_be_written_changes_nothing(shell, changes, on_disk):
    if on_disk:
        shell.bash("true")
    with pytest.raises(InputError):
        shell.write({"first": "", **changes})
    assert (shell.bash("git status --short"), shell.changes()) == ("", ({}, []))


def test_past_the_limits_of_reading_the_sources_are_kept(shell, monkeypatch):
    monkeypatch.setattr(limits, "WORKSPACE_FILES", 4)
    monkeypatch.setattr(limits, "WORKSPACE_TEXT_BYTES", 100)
    shell.bash(f"mkdir a; touch a/{{1..9}}; seq 30 > a/0.py; echo >> {MATHS}; echo > src/new.py")
    changes = {MATHS: BROKEN + "\n", "src/new.py": "\n", "a/1": ""}
    assert shell.changes() == (changes, ["a/0.py", *(f"a/{n}" for n in range(2, 10))])


@pytest.mark.parametrize(
    "command",
    [
        "for n in 1 2 3; do head -c 3M /dev/zero > $TMPDIR/$n; ln $TMPDIR/$n $TMPDIR/$n.too; done",
        "mkdir many; sleep 0.02; touch many/{1..500}; chmod 0 many",
        python("import os\nfor _ in range(300): os.mkdir('d'); os.chdir('d')"),
    ],
    ids=["bytes", "files", "depth"],
)
def test_a_folder_over_its_cap_is_trimmed_and_the_episode_goes_on(shell, monkeypatch, command):
    monkeypatch.setattr(limits, "COMMAND_DISK_BYTES", 4 * limits.MIB)
    monkeypatch.setattr(limits, "COMMAND_DISK_FILES", 300)
    shell.bash(f"echo >> {MATHS}; echo mine > script.py; sleep 0.02")
    assert "The disk was full, so" in shell.run(f"{command}; sleep 100", SECONDS).output
    status = shell.bash("sleep 0.1; git status --short -uno; cat script.py")
    assert status == f" M {MATHS}\nmine\n"
    assert shell.disk_bytes < 4 * limits.MIB


def test_a_folder_goes_when_closed_or_forgotten_but_not_with_a_fork():
    closed, forgotten = Shell(library_task()), Shell(library_task())
    folders = [closed.testbed.parent, forgotten.testbed.parent]
    closed.bash("mkdir -p a/b; chmod 0 a/b a .")
    if not (child := os.fork()):
        closed.close()
        del forgotten
        os._exit(0)
    os.waitpid(child, 0)
    assert [folder.exists() for folder in folders] == [True, True]
    closed.close()
    del forgotten
    gc.collect()
    assert [folder.exists() for folder in folders] == [False, False]


def test_a_sleeping_command_holds_up_no_other_and_close_ends_it(open_shell):
    sleeper, seconds, results = open_shell(), marker(), []
    thread = threading.Thread(target=lambda: results.append(sleeper.run(f"sleep {seconds}", 200)))
    thread.start()
    assert eventually(lambda: sleepers(seconds))
    assert open_shell().bash("echo other") == "other\n"
    assert sleeper.texts()[MATHS] == BROKEN
    sleeper.close()
    thread.join()
    assert (results[0].exit_code, sleepers(seconds)) == (137, [])


def test_the_texts_survive_a_jail_that_is_built_while_tmpdir_is_emptied(shell):
    shell.bash("echo kept > a")
    testbed = shell.testbed
    remove_tree(str(testbed.parent))
    testbed.mkdir(parents=True, exist_ok=True)  # as the next command's jail does, if it is missing
    assert shell.bash("cat a") == "kept\n"
    assert shell.texts()[MATHS] == BROKEN


def test_the_texts_survive_an_emptied_tmpdir_and_a_copy(shell):
    shell.bash("echo kept > a")
    copy = pickle.loads(pickle.dumps(shell))
    remove_tree(str(shell.testbed.parent))
    assert shell.python("print(open('a').read(), end='')") == "kept\n"
    assert copy.run("cat a", SECONDS).output == "kept\n"
    copy.close()


NAMES = st.text("ab.- é0", min_size=1, max_size=2).filter(lambda name: name.strip(". ") == name)


@settings(max_examples=15)
@given(st.dictionaries(st.lists(NAMES, min_size=1, max_size=3).map("/".join), st.binary()))
def test_git_makes_the_same_tree_of_the_same_files(tmp_path_factory, files):
    files = {p: data for p, data in files.items() if not any(o.startswith(f"{p}/") for o in files)}
    tracked = [
        repository.Tracked(p, 0o644, 1, len(d), repository.blob(d)) for p, d in files.items()
    ]
    folder = tmp_path_factory.mktemp("repository")
    for path, data in {**files, **repository.files(tracked, 1)}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    script = """
        git fsck --strict; git status --short; git rev-parse 'HEAD^{tree}'
        rm -r .git; git init -q; git add -A; git write-tree
    """
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    ours, gits = subprocess.check_output(["sh", "-ec", script], cwd=folder, env=env).split()
    assert ours == gits
