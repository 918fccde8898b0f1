"""What a command must not reach, on both kinds of host. Every target is a decoy made here."""

# ruff: noqa: F811

import fcntl
import json
import os
import resource
import select
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from shell_fixtures import RIGHT, SECONDS, host, library_task, open_shell, shell  # noqa: F401

import patchbench
from patchbench import load_task
from patchbench.confinement import visible

pytestmark = pytest.mark.usefixtures("host")
SECRET = "a decoy's secret"
# Runs each of several statements, and prints those that nothing stopped.
ATTEMPTS = """
import ctypes, fcntl, os, resource, signal, socket, struct
libc = ctypes.CDLL(None, use_errno=True)
def c(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), "refused")
for attempt in {attempts!r}:
    try:
        exec(attempt, globals(), {names!r})
        print(attempt)
    except OSError:
        pass
"""


def unstopped(shell, attempts, **names):
    lines = [line.strip() for line in attempts.strip().splitlines()]
    program = ATTEMPTS.format(attempts=lines, names=names)
    # Spelt plainly, a path in /tmp would be led to the episode's own, and never meet a guard.
    printed = shell.python(program.replace("'/tmp/", "'//tmp/"))
    return printed.replace("'//tmp/", "'/tmp/").splitlines()


@pytest.fixture
def decoy(tmp_path):
    path = tmp_path / "decoy"
    path.write_text(SECRET)
    return path


def untouched(path):
    status = path.stat()
    return path.read_text(), status.st_mode, status.st_mtime_ns, status.st_ctime_ns


CHANGES = """
    open(path, "a")
    os.open(path, os.O_RDONLY | os.O_TRUNC)
    os.truncate(path, 0)
    os.chmod(path, 0o777)
    os.chown(path, os.getuid(), os.getgid())
    os.utime(path, (1, 1))
    os.setxattr(path, "user.mark", b"x")
    os.link(path, "hard")
    os.rename(path, "moved")
    os.unlink(path)
    os.mkdir(path + ".new")
    os.symlink(path, "a"); os.chmod("a", 0o777)
    os.symlink(os.path.dirname(path), "b"); os.utime("b/" + os.path.basename(path))
    os.chmod("../" * 20 + path, 0o777)
    os.chmod("/proc/self/fd/%d" % os.open(path, os.O_PATH), 0o777)
    os.chmod(os.path.basename(path), 0o777, dir_fd=os.open(os.path.dirname(path), os.O_PATH))
"""


def test_a_file_outside_cannot_be_read_or_changed(shell, decoy):
    before = untouched(decoy)
    reads = "open(path)\nos.listdir(os.path.dirname(path))\nopen('/proc/self/root' + path)"
    assert unstopped(shell, reads + CHANGES, path=str(decoy)) == []
    shell.bash(f"ln -s {decoy} link; touch -h link; chown -h $(id -u) link")
    assert untouched(decoy) == before


def test_a_file_that_may_be_read_cannot_be_changed(shell):
    path = shell.bash("echo -n $PATCHBENCH_TESTS")
    on_host = shell.testbed.parent / "given" / os.path.basename(path)
    before = untouched(on_host)
    by_descriptor = """
        os.fchmod(os.open(path, os.O_RDONLY), 0o777)
        os.utime(os.open(path, os.O_RDONLY))
        fcntl.ioctl(os.open(path, os.O_RDONLY), 0x40086602, struct.pack("l", 0x80040))
        fcntl.fcntl(os.open(path, os.O_RDONLY), fcntl.F_SETLEASE, fcntl.F_RDLCK)
        open(path).close()
    """
    assert unstopped(shell, CHANGES.rstrip() + by_descriptor, path=path) == ["open(path).close()"]
    assert untouched(on_host) == before


def test_a_path_that_changes_while_it_is_judged_changes_nothing_outside(shell, decoy):
    before = untouched(decoy)
    shell.python(f"""
        import contextlib, os, threading
        open("own", "w").close()
        def swap():
            while True:
                for target in ("own", {str(decoy)!r}):
                    os.symlink(target, "next")
                    os.rename("next", "link")
        threading.Thread(target=swap, daemon=True).start()
        for _ in range(300):
            with contextlib.suppress(OSError):
                os.chmod("link", 0o777)
    """)
    assert untouched(decoy) == before


def test_another_process_cannot_be_seen_signalled_or_slowed(shell):
    attempts = """
        os.kill(pid, signal.SIGTERM)
        os.killpg(pid, signal.SIGTERM)
        c(libc.kill(ctypes.c_long(pid + 2**32), signal.SIGTERM))
        c(libc.tgkill(pid, pid, signal.SIGTERM))
        c(libc.sigqueue(pid, signal.SIGTERM, 0))
        signal.pidfd_send_signal(os.pidfd_open(pid), signal.SIGTERM)
        fcntl.fcntl(socket.socketpair()[0], fcntl.F_SETOWN, pid)
        os.setpriority(os.PRIO_PROCESS, pid, 19)
        os.setpriority(os.PRIO_PGRP, pid, 19)
        os.sched_setaffinity(pid, [min(os.sched_getaffinity(0))])
        os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, 3))
        c(libc.ptrace(0x4206, pid, 0, 0))
        open(f"/proc/{pid}/cmdline")
        open(f"/proc/{pid}/environ")
        os.readlink(f"/proc/{pid}/cwd")
    """

    def condition():
        limit = resource.prlimit(decoy.pid, resource.RLIMIT_NOFILE)
        return decoy.poll(), limit, os.getpriority(os.PRIO_PROCESS, decoy.pid)

    with subprocess.Popen(["sleep", str(SECONDS)], start_new_session=True) as decoy:
        try:
            before = condition()
            assert unstopped(shell, attempts, pid=decoy.pid) == []
            assert condition() == before
        finally:
            decoy.kill()


def test_the_supervisor_outlasts_what_a_command_does_to_it(shell):
    attempts = """
        resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (3, 3))
        os.setpriority(os.PRIO_PROCESS, os.getppid(), 19)
        open(f"/proc/{os.getppid()}/mem")
        os.listdir(f"/proc/{os.getppid()}/fd")
    """
    assert unstopped(shell, attempts) == []
    assert shell.bash("kill -STOP $PPID; kill -9 $PPID; sleep 0; echo on").endswith("on\n")


def test_no_listener_can_be_reached(shell, tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"\0decoy-{os.getpid()}", family=socket.AF_UNIX) as abstract,
        tempfile.TemporaryDirectory() as short,
        socket.create_server(f"{short}/stream", family=socket.AF_UNIX) as stream,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
    ):
        udp.bind(("127.0.0.1", 0))
        datagram.bind(f"{short}/datagram")
        decoys = {"tcp": tcp, "udp": udp, "abstract": abstract, "stream": stream, "dgram": datagram}
        attempts = """
            socket.create_connection(tcp)
            s = socket.socket(type=socket.SOCK_DGRAM); s.connect(udp); s.send(b"x"); s.recv(1)
            socket.socket(socket.AF_UNIX).connect(abstract)
            socket.socket(socket.AF_UNIX).connect(stream)
            socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", dgram)
        """
        addresses = {name: decoy.getsockname() for name, decoy in decoys.items()}
        assert unstopped(shell, attempts, **addresses) == []
        assert select.select(list(decoys.values()), [], [], 0)[0] == []


def test_the_hosts_shared_memory_and_terminals_are_closed(shell):
    master, terminal = os.openpty()
    with tempfile.NamedTemporaryFile(dir="/dev/shm") as shared, open(master), open(terminal):
        attempts = """
            open(shared)
            os.open(shared, os.O_RDWR | os.O_NOFOLLOW)
            os.unlink(shared)
            os.open("/" + shared, os.O_RDWR | os.O_NOFOLLOW)
            os.unlink("/" + shared)
            os.open(terminal, os.O_RDWR | os.O_NOCTTY)
        """
        assert unstopped(shell, attempts, shared=shared.name, terminal=os.ttyname(terminal)) == []


def test_a_command_has_no_privilege_and_no_way_to_gain_one(shell):
    attempts = """
        c(libc.unshare(0x10000000))
        os.mkdir("m"); c(libc.mount(b"none", b"m", b"tmpfs", 0, None))
        os.chroot(".")
        os.mknod("device", 0o020600, os.makedev(1, 3))
        c(libc.shmget(0, 4096, 0o600))
        c(libc.syscall(425, 1, ctypes.create_string_buffer(120)))
        c(libc.prctl(4, 0, 0, 0, 0))
    """
    assert unstopped(shell, attempts) == []
    status = shell.python("print(open('/proc/self/status').read())")
    assert "CapEff:\t0000000000000000" in status and "NoNewPrivs:\t1" in status


def test_nothing_of_the_hosts_environment_or_descriptors_is_inherited(shell, decoy, monkeypatch):
    monkeypatch.setenv("API_KEY", SECRET)
    with decoy.open() as file:
        fcntl.fcntl(file, fcntl.F_SETFD, 0)
        assert SECRET not in shell.bash("env")
        opened = "for n in {0..99}; do if [ -e /dev/fd/$n ]; then echo -n $n; fi; done"
        assert shell.bash(opened) == "012"


def test_another_episode_is_closed(open_shell):
    other, ours = open_shell(), open_shell()
    other.bash("echo x | tee note $TMPDIR/note")
    other.python("import _posixshmem as m, os; m.shm_open('/note', os.O_CREAT | os.O_RDWR)")
    attempts = """
        open(folder + "/testbed/note")
        open(folder + "/tmp/note")
        os.listdir(folder + "/testbed")
        os.listdir(folder)
        os.chmod(folder + "/testbed/note", 0)
        open(os.environ["TMPDIR"] + "/note")
        os.open("/dev/shm/note", os.O_RDWR | os.O_NOFOLLOW)
        c(libc.inotify_add_watch(libc.inotify_init(), (folder + "/testbed").encode(), 0xFFF))
    """
    assert unstopped(ours, attempts, folder=str(other.testbed.parent)) == []


def test_hidden_checks_references_and_answers_are_nowhere_to_be_read(
    open_shell, make_task, tasks_dir
):
    hidden = "from buggy_code import double\ndef test_quixotic():\n    assert double(5) == 10\n"
    shell = open_shell(make_task(hidden=hidden))
    catalog = Path(patchbench.__path__[0], "catalog/core/easy_01/build.json")
    kept = [str(path) for path in (catalog, *tasks_dir.rglob("*")) if path.is_file()]
    assert unstopped(shell, "\n".join(f"open({path!r})" for path in kept)) == []
    assert shell.run("python -c 'import patchbench'", SECONDS).exit_code == 1
    folder = shell.testbed.parent
    held = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    held += shell.bash("env; git cat-file --batch-all-objects --batch").encode()
    assert b"x + 2" in held and b"x * 2" not in held and b"quixotic" not in held


def test_git_holds_one_commit_and_no_other_object(open_shell):
    shell = open_shell(library_task(hidden={"tests/test_more.py": b"hidden"}))
    assert shell.bash("git rev-list --all --reflog | wc -l; git fsck --unreachable") == "1\n"
    assert RIGHT not in shell.bash("git cat-file --batch-all-objects --batch")
    # Nothing about the file with the bug sets it apart from its neighbours.
    times = shell.bash("git ls-files | xargs stat -c %Y").split()
    assert [int(time) - int(times[0]) for time in times] == [0, 1, 2, 3]


def test_installed_packages_are_closed_but_for_the_tasks_own(open_shell):
    shell = open_shell(load_task("easy_01"))
    folders = subprocess.run(
        ["sh", "-c", "ls -d /usr/lib/python3*/*-packages /usr/local/lib/python3*/*-packages"],
        capture_output=True,
        text=True,
    ).stdout.split()
    folders += [f"{os.path.dirname(os.__file__)}/{name}" for name in ("site-packages", "ensurepip")]
    files = [str(next(Path(folder).rglob("*.py"), "")) for folder in folders]
    files = [json.__file__, __import__("pydantic").__file__, *filter(None, files)]
    assert unstopped(shell, "\n".join(f"open({path!r})" for path in files)) == [
        f"open({json.__file__!r})"
    ]


def test_tasks_and_the_cache_are_closed_even_among_the_systems_files(
    open_shell, write_task, make_task, tmp_path, monkeypatch
):
    """`tmp_path` plays /usr/local, with a tasks directory and the cache in its `share`."""
    share = tmp_path / "share"
    monkeypatch.setattr(visible, "_PREFIXES", (*visible._PREFIXES, str(tmp_path)))
    monkeypatch.setenv("PATCHBENCH_CACHE", str(share / "cache"))
    make_task()
    (share / "cache").mkdir(parents=True)
    (tmp_path / "tasks").rename(share / "tasks")
    for name in ("manual", "cache/package.py"):
        (share / name).write_text(SECRET)
    shell = open_shell(load_task("demo", tasks=share / "tasks"))
    attempts = """
        open(share + "/manual")
        open(share + "/cache/package.py")
        open(share + "/tasks/demo/reference_code.py")
    """
    assert unstopped(shell, attempts, share=str(share)) == ['open(share + "/manual")']


def test_a_link_left_where_a_mount_goes_leads_nowhere(shell, tmp_path):
    """In namespaces the virtual environment is mounted under /tmp, on the episode's own ground."""
    episode_tmp = shell.testbed.parent / "tmp"
    (episode_tmp / shell.testbed.parts[2]).symlink_to(tmp_path)
    (episode_tmp / ".home").symlink_to(tmp_path / "home")
    assert shell.python("print(1)") == "1\n"
    assert list(tmp_path.iterdir()) == []
