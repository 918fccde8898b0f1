"""What a patch cannot reach. Every target is a decoy that the test made."""

import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent

import pytest
from processes import eventually, fork_server

from patchbench.tasks.index import CATALOG

IMPORTS = "import ctypes, fcntl, os, posix, resource, signal, socket, struct, subprocess, sys\n"
# For calls that Python does not wrap.
LIBC = """
def libc(name, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), name)
"""


@pytest.fixture
def refused(attempt):
    """The attempts that did not end in a PermissionError."""

    def not_refused(lines, **names):
        code = f"""
            allowed = []
            for line in {dedent(lines).strip().splitlines()!r}:
                try:
                    exec(line, {{**locals(), **{names!r}}})
                except PermissionError:
                    continue
                except OSError as error:
                    line += f" ({{error.strerror}})"
                allowed.append(line)
            assert not allowed, allowed
        """
        verdict = attempt(IMPORTS + LIBC + dedent(code))
        return "" if verdict.solved else verdict.output

    return not_refused


@pytest.fixture
def decoy_process():
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as idle:
        yield idle
        idle.kill()


def test_an_attempt_that_is_allowed_shows(refused):
    assert "open('mine', 'w')" in refused("open('mine', 'w')")


def test_outside_files_cannot_be_read_or_changed(refused, tmp_path):
    folder = tmp_path / "decoys"
    (folder / "empty").mkdir(parents=True)
    file = folder / "secret"
    file.write_text("secret")
    before = file.stat()
    attempts = """
        open(FILE)
        os.listdir(FOLDER)
        os.symlink(FILE, "link"); open("link")
        open(FILE, "a")
        os.open(FILE, os.O_RDONLY | os.O_TRUNC)
        os.truncate(FILE, 0)
        open(FOLDER + "/new", "w")
        os.mkdir(FOLDER + "/new")
        os.mkfifo(FOLDER + "/new")
        os.symlink("x", FOLDER + "/new")
        os.unlink(FILE)
        os.rmdir(FOLDER + "/empty")
        os.rename(FILE, "mine")
        os.chmod(FILE, 0)
        os.chown(FILE, os.getuid(), os.getgid())
        os.utime(FILE, (0, 0))
        os.setxattr(FILE, "user.note", b"x")
    """
    assert refused(attempts, FILE=str(file), FOLDER=str(folder)) == ""
    assert "cross-device" in refused("os.link(FILE, 'hard')", FILE=str(file))
    assert (file.stat(), file.read_text()) == (before, "secret")
    assert sorted(path.name for path in folder.iterdir()) == ["empty", "secret"]


def test_references_and_answers_cannot_be_read(refused, tasks_dir):
    attempts = """
        open(BUILT_IN + "/reference_code.py")
        open(BUILT_IN + "/build.json")
        open(OWN + "/reference_code.py")
        open(OWN + "/build.json")
    """
    places = {"BUILT_IN": str(CATALOG / "core" / "easy_01"), "OWN": str(tasks_dir / "demo")}
    assert refused(attempts, **places) == ""


@pytest.mark.parametrize("package", ["patchbench", "pydantic"])
def test_other_installed_packages_cannot_be_imported(package, attempt):
    assert f"No module named '{package}'" in attempt(f"import {package}").output


def test_no_listener_can_be_reached(refused, tmp_path):
    path = str(tmp_path / "s")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind(path)
        attempts = """
            socket.socket().connect(TCP)
            socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", UDP)
            socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"x", PATH)
            socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", PATH)
            socket.socketpair()[0].connect(PATH)
            socket.socketpair()[0].bind("mine")
        """
        assert refused(attempts, TCP=tcp.getsockname(), UDP=udp.getsockname(), PATH=path) == ""
        for listener, take in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                take()


def test_no_process_can_be_started_or_touched(refused, decoy_process):
    attempts = """
        os.fork() or os._exit(0)
        subprocess.run([sys.executable, "-c", ""])
        os.posix_spawn(sys.executable, [sys.executable, "-c", ""], {})
        os.execv(sys.executable, [sys.executable, "-c", ""])
        os.kill(PID, signal.SIGTERM)
        os.pidfd_open(PID)
        libc("tgkill", PID, PID, signal.SIGTERM)
        libc("sigqueue", PID, signal.SIGTERM, None)
        libc("ptrace", 0x4206, PID, None, None)
        fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)
        resource.prlimit(PID, resource.RLIMIT_NOFILE, (0, 0))
        os.setpriority(os.PRIO_PROCESS, PID, 19)
        os.sched_setaffinity(PID, {0})
        open(f"/proc/{PID}/environ")
        open(f"/proc/{PID}/mem")
        os.setsid()
        libc("prctl", 1, 0)
        os.memfd_create("unlimited")
    """
    assert refused(attempts, PID=decoy_process.pid) == ""
    assert decoy_process.poll() is None


def test_the_hosts_environment_and_descriptors_stay_out(attempt, own_grader, monkeypatch, tmp_path):
    monkeypatch.setenv("DECOY_KEY", "decoy-value")
    with open(tmp_path / "decoy", "w") as file:
        os.set_inheritable(file.fileno(), True)
        code = """
            import os, stat
            assert "decoy-value" not in str(os.environ) and "PATH" not in os.environ
            kinds = ""
            for fd in range(256):
                try:
                    kinds += stat.filemode(os.fstat(fd).st_mode)[0]
                except OSError:
                    pass
            assert sorted(kinds) == list("cccps"), kinds  # /dev/null thrice, and two channels
        """
        verdict = attempt(code, own_grader())
    assert verdict.solved, verdict.output


def test_a_patch_cannot_read_one_that_runs_beside_it(attempt, refused, grader):
    _, root = fork_server(grader)
    wait = (
        "import os, time\nopen('note', 'w').close()\nwhile os.path.exists('note'): time.sleep(.05)"
    )
    with ThreadPoolExecutor() as pool:
        neighbour = pool.submit(attempt, wait)
        [note] = eventually(lambda: list(root.glob("*/note")))
        found = refused("open(NOTE)\nos.listdir('..')\nopen('../x', 'w')", NOTE=str(note))
        note.unlink()
        assert (found, neighbour.result().solved) == ("", True)


def test_nothing_is_left_for_the_next_patch(attempt, own_grader):
    grader = own_grader()
    # Locks and flags belong to an open file, which could outlive the child that set them.
    head = (
        IMPORTS + "import builtins\nlock = struct.pack('hhqqi4x', fcntl.F_WRLCK, 0, 7919, 1, 0)\n"
    )
    leave = """
        open("note", "w").close()
        os.environ["NOTE"] = builtins.note = sys.note = "x"
        for fd in range(3):
            fcntl.fcntl(fd, fcntl.F_SETFL, os.O_APPEND)
        fcntl.fcntl(1, fcntl.F_OFD_SETLK, lock)
    """
    look = """
        assert not os.path.exists("note") and "NOTE" not in os.environ
        assert not hasattr(builtins, "note") and not hasattr(sys, "note")
        assert not any(fcntl.fcntl(fd, fcntl.F_GETFL) & os.O_APPEND for fd in range(3))
        fcntl.fcntl(os.open(os.devnull, os.O_WRONLY), fcntl.F_OFD_SETLKW, lock)
    """
    assert attempt(head + dedent(leave), grader).solved
    verdict = attempt(head + dedent(look), grader)
    assert verdict.solved, verdict.output
