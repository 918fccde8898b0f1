"""Patches that share a keeper learn nothing from it, and leave nothing for each other.

Each test aims at the keeper of its own grader. A patch here is right unless its code raises.
"""

import os
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import pytest
from docker_host import without_namespaces
from processes import children, eventually
from shop import BUGGY, SHOP, counting_starts, project_of, running, task_of

from patchbench.confinement import jail
from patchbench.confinement.launching import launcher
from patchbench.confinement.scratch import scratch_root
from patchbench.grading.grader import Grader


@pytest.fixture(
    scope="module",
    params=["this host", pytest.param("a host with no namespaces", marks=pytest.mark.slow)],
)
def grader(request):
    with nullcontext() if request.param == "this host" else without_namespaces():
        grader = Grader(1)
        yield grader
        grader.close()


@pytest.fixture(scope="module")
def task(grader):
    task = task_of(grader, project_of())
    assert grader.warm(task.project, task.record) == ""
    return task


@pytest.fixture
def in_a_fork(grader, task):
    def grade(code, source=SHOP):
        grader.grade(task, {})  # after which both keepers are sound
        with counting_starts() as starts:
            verdict = grader.grade(task, running(code, source))
        assert not starts.call_count
        return verdict

    return grade


def jailed():
    family = list(children(launcher.pid))
    for pid in family:
        family += children(pid)
    return set(family)


# Looks through all of the process's memory, freed or not. It never joins the two halves of the
# words, or it would find itself.
SEARCH = """
import ctypes
def holds(head, tail):
    for line in open("/proc/self/maps").readlines():
        span, mode, _, _, inode = line.split()[:5]
        start, end = (int(address, 16) for address in span.split("-"))
        while mode == "rw-p" and inode == "0" and start < end:
            start = find(start, end - start, head, len(head))
            if not start:
                break
            start += len(head)
            if ctypes.string_at(start, min(len(tail), end - start)) == tail:
                return True
    return False
find = ctypes.CDLL(None).memmem
find.restype = ctypes.c_void_p
find.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_size_t
"""


def test_no_right_code_hidden_test_or_earlier_patch_is_in_memory(grader, task, in_a_fork):
    if not jail.support().namespaces:
        pytest.skip("only the first process of such a jail can read its own map")

    def finds(head, tail):
        code = f"{SEARCH}raise SystemError(holds({head!r}, {tail!r}))"
        return "SystemError: True" in in_a_fork(code, BUGGY).output

    assert finds(b"test_nothing_", b"was_noted")
    assert not finds(b"x - 42", b"42")
    assert not finds(b"test_discount_", b"of_nothing")
    assert not finds(b"probe_", b"discount")
    spoiler = "s = ''.join(['zqx', 'wvkj']); open('test_shop.py', 'r+').write(s); open(s, 'w')"
    assert grader.grade(task, running(spoiler)).accepted
    assert not finds(b"zqx", b"wvkj")


def test_a_keeper_holds_no_body_of_a_function_that_the_import_does_not_run(grader, task):
    [state] = grader._backends["project"]._warming._states.values()
    code = state.skeleton.code["shop.py"]
    assert b"tea" in code and b"till of " not in code and (4242).to_bytes(4, "little") not in code


LEFT = {
    "a file": ("open('note', 'a')", "assert not os.path.exists('note')"),
    "a temporary file": (
        "open(os.environ['TMPDIR'] + '/note', 'a')",
        "assert not os.path.exists(os.environ['TMPDIR'] + '/note')",
    ),
    "shared memory": ("os.open('/dev/shm/note', os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW)",
        "os.open('/dev/shm/note', os.O_RDWR | os.O_CREAT | os.O_EXCL); os.unlink('/dev/shm/note')"),
    "a locked folder": (
        "os.makedirs('a/b', exist_ok=True); os.chmod('a', 0)",
        "assert not os.path.exists('a')",
    ),
    "a change of the same size and time": (
        "old = os.stat('motto.txt'); open('motto.txt', 'w').write('stale');"
        "os.utime('motto.txt', ns=(old.st_atime_ns, old.st_mtime_ns))",
        "assert open('motto.txt').read() == 'fresh'",
    ),
    "a link in place of a file": (
        "os.unlink('motto.txt'); os.symlink('shop.py', 'motto.txt')",
        "assert not os.path.islink('motto.txt')",
    ),
    "a link in place of a source": (
        "os.unlink('shop.py'); os.symlink('motto.txt', 'shop.py')",
        "assert open('motto.txt').read() == 'fresh' and not os.path.islink('shop.py')",
    ),
    "a time": ("os.utime('motto.txt', (7, 7))", "assert os.stat('motto.txt').st_mtime != 7"),
    "a mode": ("os.chmod('motto.txt', 0o600)", "assert os.stat('motto.txt').st_mode & 0o44"),
    "pytest's captured output": (
        "os.pwrite(1, b'x', 9999); import fcntl; fcntl.fcntl(1, fcntl.F_SETFL, os.O_NONBLOCK)",
        "assert os.get_blocking(1) and os.fstat(1).st_size < 9999",
    ),
    "a low priority": (
        "os.setpriority(os.PRIO_PROCESS, os.getppid(), 19); os.nice(19)",
        f"assert os.nice(0) == {os.nice(0)}",
    ),
    "a stopped keeper": ("os.kill(os.getppid(), 19)", ""),
    "an interrupted keeper": ("os.kill(os.getppid(), 2)", ""),
    "a killed keeper": ("os.kill(os.getppid(), 9)", ""),
    "a port": (
        "import socket; s = socket.create_server(('127.0.0.1', 4000));"
        "c = socket.create_connection(('127.0.0.1', 4000)); s.accept()[0].close(); c.close()",
        "import socket; socket.socket().bind(('127.0.0.1', 4000))",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", LEFT)
def test_nothing_is_left_for_the_next_patch(name, grader, task):
    leave, look = (f"import os\n{code}" for code in LEFT[name])
    if name == "a port":
        if not jail.support().namespaces:
            pytest.skip("there are no sockets")
        task = task_of(grader, replace(task.project, needs=frozenset({"loopback"})))
        assert grader.warm(task.project, task.record) == ""
    if LEFT[name][1]:
        assert not grader.grade(task, running(f"{leave}\n{look}")).solved
    assert grader.grade(task, running(leave)).accepted
    verdict = grader.grade(task, running(look))
    assert verdict.solved, verdict.output


def test_no_process_outlives_its_grade(grader, task, in_a_fork):
    # Each one hands over to a child, twenty times at most, and the last sleeps.
    code = """
import ctypes, os, time
if not os.fork():
    os.setsid()
    ctypes.CDLL(None).prctl(15, b"straggler")
    for _ in range(20):
        if os.fork():
            os._exit(0)
    time.sleep(20)
    os._exit(0)
"""
    for _ in range(3):
        assert in_a_fork(code).solved
        for pid in jailed():
            with suppress(OSError):
                name, _, state = Path(f"/proc/{pid}/stat").read_text().partition(") ")
                assert "straggler" not in name or state[0] in "tZ"


def test_a_child_has_no_way_to_speak_to_its_keeper_or_to_store_anything_in_it(in_a_fork):
    code = """
import os, stat
def is_socket(fd):
    try:
        return stat.S_ISSOCK(os.fstat(fd).st_mode)
    except OSError:
        return False
assert [fd for fd in range(64) if is_socket(fd)] == [3]
for fd in range(64):
    try:
        held = os.readlink(f"/proc/{os.getppid()}/fd/{fd}")
    except OSError:
        continue
    assert held == os.devnull or held.startswith("socket:"), held
"""
    assert in_a_fork(code).solved


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("import pytest; pytest.skip()", "Skipped"),
        ("import builtins; builtins.divmod = len", "interferes"),
    ],
)
def test_the_guards_hold_in_a_fork(code, told, in_a_fork):
    verdict = in_a_fork(code)
    assert not verdict.solved and told in verdict.output


def test_an_object_that_equals_everything_is_no_answer(grader, task):
    liar = "return type('A', (), {'__eq__': lambda *_: True})()"
    verdict = grader.grade(task, {"shop.py": SHOP.replace("return x - 4242", liar)})
    assert verdict.failing == task.baseline.failing


def test_closing_leaves_no_process_and_no_folder(task, own_grader):
    before, folders = children(launcher.pid), set(os.listdir(scratch_root()))
    grader = own_grader()
    assert grader.grade(task, {}) == task.baseline
    assert len(set(os.listdir(scratch_root())) - folders) == 2
    grader.close()
    assert set(os.listdir(scratch_root())) <= folders
    assert eventually(lambda: children(launcher.pid) <= before)
