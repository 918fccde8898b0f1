"""Honest programs work in a jail, runaways meet its caps, and nothing outlives a command."""

# ruff: noqa: F811

import os
import re
import shutil
import signal
import subprocess
import sys
from textwrap import dedent

import pytest
from docker_host import on_docker_host
from processes import children, descriptors, eventually, running
from shell_fixtures import SECONDS, host, marker, python, sleepers  # noqa: F401

from patchbench import limits
from patchbench.confinement import jail
from patchbench.confinement.cleanup import remove_tree
from patchbench.confinement.launching import launcher
from patchbench.errors import SandboxError
from patchbench.limits import MIB

pytestmark = pytest.mark.usefixtures("host")
PYTHON = os.path.realpath(sys.executable)
ENV = {"PATH": jail.SYSTEM_PATH, "BASH_FUNC_python%%": f'() {{ {PYTHON} "$@"; }}'}


@pytest.fixture
def folder():
    yield (made := jail.scratch_folder())
    remove_tree(made)


@pytest.fixture
def bash(folder):
    def run(command, seconds=SECONDS, **caps):
        place = jail.Jail(folder, [PYTHON, sys.base_prefix], jail.Caps(**caps))
        return jail.run(place, ["bash", "-c", command], ENV, seconds)

    return run


def test_modes_and_times_can_be_changed_inside(bash):
    command = """
        set -e; printf '#!/bin/sh\\necho ran' > a; chmod +x a; ./a
        touch -d @1000 a; cp -p a b; touch -a b; mkdir d; cp -a a d; mv d $TMPDIR
        tar cf t.tar a; rm a; tar xf t.tar; install -m 600 a c; truncate -s 1 c
        stat -c '%a %Y' a b $TMPDIR/d/a; stat -c '%a %s' c; cat <(echo piped) > /dev/stdout
    """
    assert bash(command) == (0, "ran\n755 1000\n755 1000\n755 1000\n600 1\npiped\n")


def test_pools_threads_terminals_and_signals_work(bash):
    program = """
        import asyncio, multiprocessing as mp, os, signal, subprocess
        from multiprocessing.shared_memory import SharedMemory
        for method in ("fork", "spawn"):
            with mp.get_context(method).Pool(2) as pool:
                assert pool.map(abs, [-1, -2]) == [1, 2]
        memory = SharedMemory(create=True, size=8)
        memory.buf[0] = 7
        assert (again := SharedMemory(memory.name)).buf[0] == 7
        memory.unlink()
        master, terminal = os.openpty()
        os.write(master, b"typed\\n")
        assert os.isatty(terminal) and os.read(terminal, 9) == b"typed\\n"
        child = subprocess.Popen(["sleep", "100"], start_new_session=True)
        child.send_signal(signal.SIGSTOP)
        assert os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
        child.send_signal(signal.SIGCONT)
        os.killpg(child.pid, signal.SIGTERM)
        assert child.wait() == -signal.SIGTERM
        async def main():
            assert await (await asyncio.create_subprocess_exec("false")).wait() == 1
        asyncio.run(main())
        print("done")
    """
    assert bash(python(program)) == (0, "done\n")


def test_a_thread_can_execute_a_program(bash):
    program = "import os, threading; threading.Timer(0, os.execlp, ['echo', 'echo', 'hi']).start()"
    assert bash(python(program)) == (0, "hi\n")


def test_many_short_processes_never_fail_to_start(bash):
    pipelines = "for n in $(seq 60); do true | true | true || exit; done; echo done"
    assert bash(f"sh -c '{pipelines}'", processes=8) == (0, "done\n")


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_a_compiler_works(bash):
    assert bash("echo 'int main() { return 3; }' > a.c && cc a.c && ./a.out") == (3, "")


def test_loopback_works_only_in_namespaces(bash, host):
    code, output = bash(
        python("""
        import socket
        server = socket.create_server(("localhost", 0))
        socket.create_connection(server.getsockname()).send(b"hi")
        print(server.accept()[0].recv(2))
    """)
    )
    assert output == "b'hi'\n" if host == "namespaces" else code and "PermissionError" in output


def test_descriptors_get_the_numbers_that_were_asked_for(folder):
    pipes = [os.pipe() for _ in range(12)]
    wanted = {3 + n: writing for n, (_, writing) in enumerate(pipes)}
    command = "for n in {3..14}; do echo -n $n >&$n; done"
    with jail.start(jail.Jail(folder), ["bash", "-c", command], {}, pass_fds=wanted) as confined:
        assert confined.wait() == 0
    assert [int(os.read(reading, 9)) for reading, _ in pipes] == list(wanted)
    for pair in pipes:
        os.close(pair[0])
        os.close(pair[1])


def test_output_keeps_both_ends_and_says_what_was_cut(bash):
    code, output = bash("printf 'é\\377'; seq 100000 >&2; exit 5")
    whole = "é\ufffd" + "".join(f"{n}\n" for n in range(1, 100001))
    head, _, rest = output.partition("\n[")
    cut, _, tail = rest.partition(" characters were cut here]\n")
    assert (code, len(output) <= limits.COMMAND_OUTPUT_CHARS) == (5, True)
    assert whole.startswith(head) and whole.endswith(tail) and len(head) == len(tail) > 4000
    assert len(head) + int(cut.replace(",", "")) + len(tail) == len(whole)


def test_a_command_out_of_time_gives_124_and_its_output_so_far(bash):
    note = "[The command was ended: it ran for more than 1.5 s.]\n"
    assert bash("echo -n early; trap '' TERM; kill -STOP $$", 1.5) == (124, f"early\n{note}")


HOLD = "import mmap, os, tempfile, threading, time\n{}\ntime.sleep(100)"
RUNAWAYS = {
    "processes": ("for n in {1..40}; do sleep 100 & done; wait", "more than 16 processes"),
    "threads": (
        python(HOLD.format("for n in range(40): threading.Timer(100, id).start()")),
        "more than 16 processes",
    ),
    "zombies": (
        python(HOLD.format("for n in range(40): os.fork() or os._exit(0); time.sleep(0.002)")),
        "more than 16 processes",
    ),
    "one process's memory": (python("b'x' * 2**28"), "MemoryError"),
    "memory together": (
        python(HOLD.format("os.fork(); os.fork(); held = b'x' * 2**26")),
        "more than 160 MiB of memory",
    ),
    "files": ("touch {1..300}; sleep 100", "more than 200 files"),
    "depth": (f"mkdir -p {'a/' * 140}; sleep 100", "nested folders"),
    "one file": ("head -c 20M /dev/zero > a; exit 1", "File size limit exceeded|more than 8 MiB"),
    "a closed folder": (
        "mkdir -m 300 $TMPDIR/a; head -c 5M /dev/zero | tee b > $TMPDIR/a/b; sleep 100",
        "more than 8 MiB",
    ),
    "deleted files": (
        python(
            HOLD.format(
                "files = [tempfile.TemporaryFile(), open(os.memfd_create(''), 'wb')]\n"
                "for file in files: file.write(bytes(5 << 20))"
            )
        ),
        "more than 8 MiB",
    ),
    "shared memory": (
        python(
            HOLD.format(
                "from _posixshmem import shm_open\n"
                "for name in 'ab': os.write(shm_open(name, os.O_CREAT | os.O_RDWR), bytes(5 << 20))"
            )
        ),
        "more than 8 MiB",
    ),
    "shared mappings": (python(HOLD.format("held = mmap.mmap(-1, 9 << 20)")), "more than 8 MiB"),
    "output": ("head -c 70M /dev/zero; sleep 100", "printed more than 64 MiB"),
}


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_meets_its_cap_with_a_message(bash, name):
    command, message = RUNAWAYS[name]
    caps = {"memory_bytes": 160 * MIB, "processes": 16, "disk_bytes": 8 * MIB, "disk_files": 200}
    code, output = bash(command, **caps)
    assert code not in (0, 124) and re.search(message, output)


def test_memory_that_forks_share_counts_once(bash):
    program = "import os, time; held = b'x' * 2**26; os.fork(); os.fork(); time.sleep(0.4)"
    assert bash(python(program), memory_bytes=160 * MIB) == (0, "")


def test_usage_counts_processes_that_have_ended(folder):
    burn = "import time\nwhile time.process_time() < 0.1: pass"
    place = jail.Jail(folder, [PYTHON, sys.base_prefix])
    with jail.piped(place, ["bash", "-c", f"{python(burn)}; echo; sleep 100"], ENV) as (
        it,
        printed,
    ):
        os.read(printed, 1)
        assert it.usage().cpu >= 0.1 and it.wait(0) is None


def test_no_process_outlives_its_command(bash):
    seconds = marker()
    escapes = f"setsid sleep {seconds} & (nohup sleep {seconds} &) &> /dev/null"
    assert bash(f"{escapes}; sleep 0.1") == (0, "")
    assert sleepers(seconds) == []


@pytest.mark.parametrize("victim", ["command", "supervisor"])
def test_a_kill_from_outside_is_a_negative_code_and_leaves_nothing(folder, victim):
    seconds = marker()
    command = f"setsid sleep {seconds} & wait"
    with jail.start(jail.Jail(folder), ["bash", "-c", command], {}) as confined:
        [sleeper] = eventually(lambda: sleepers(seconds))
        [(supervisor, first)] = [
            (supervisor, first)
            for supervisor in children(launcher.pid)
            for first in children(supervisor)
            if sleeper in children(first)
        ]
        os.kill(first if victim == "command" else supervisor, signal.SIGKILL)
        assert (confined.wait(), confined.breach()) == (-9, None)
    assert eventually(lambda: not sleepers(seconds))


def test_a_dead_launcher_is_replaced_and_no_descriptor_leaks(bash):
    bash("true")
    before = descriptors(os.getpid())
    os.kill(dead := launcher.pid, signal.SIGKILL)
    assert eventually(lambda: not running(dead))
    assert [bash("echo again") for _ in range(5)] == [(0, "again\n")] * 5
    assert descriptors(os.getpid()) <= before


def test_a_fault_of_the_host_is_an_error_and_no_exit_code(folder):
    with pytest.raises(SandboxError, match="cannot start /no/such"):
        jail.start(jail.Jail(folder), ["/no/such"], {})
    with pytest.raises(SandboxError, match="No such file"):
        jail.start(jail.Jail(f"{folder}/gone"), ["true"], {})


@pytest.mark.parametrize("with_launcher", [False, True], ids=["alone", "with its launcher"])
def test_a_killed_host_leaves_no_process_and_no_folder(host, tmp_path, with_launcher):
    seconds = marker()
    script = f"""
        import signal
        from patchbench.confinement import jail, launching
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        assert jail.support().namespaces == {host == "namespaces"}
        print(launching.launcher.pid, flush=True)
        command = "mkdir -m 0 shut; setsid sleep {seconds} & wait"
        jail.run(jail.Jail(jail.scratch_folder()), ["bash", "-c", command], {{}}, 100)
    """
    argv = [sys.executable, "-c", dedent(script)]
    argv = on_docker_host(argv) if host == "docker" else argv
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(argv, env=env, stdout=subprocess.PIPE) as victim:
        its_launcher = int(victim.stdout.readline())
        assert eventually(lambda: sleepers(seconds))
        if with_launcher:
            os.kill(its_launcher, signal.SIGKILL)
        victim.kill()
    assert eventually(lambda: not sleepers(seconds))
    if with_launcher:
        assert list(tmp_path.iterdir())
        start = "from patchbench.confinement.scratch import scratch_root; scratch_root()"
        subprocess.run([sys.executable, "-c", start], env=env, check=True)
    assert eventually(lambda: not list(tmp_path.iterdir()))


@pytest.mark.parametrize(("seconds", "lowered"), [(0.2, 10), (60, 0)])
def test_a_command_gives_way_once_it_has_computed_for_long_enough(folder, seconds, lowered):
    burn = "import os, time\nwhile time.process_time() < 0.5: pass\n"
    burn += "time.sleep(1.2); print(os.nice(0))"
    place = jail.Jail(folder, [PYTHON, sys.base_prefix], yields_after=seconds)
    _, output = jail.run(place, ["bash", "-c", f"sleep 0.3; nice; {python(burn)}"], ENV, SECONDS)
    assert list(map(int, output.split())) == [os.nice(0), min(19, os.nice(0) + lowered)]


def test_a_command_can_join_no_process_group_but_its_own(bash):
    with subprocess.Popen(["sleep", "100"], process_group=0) as decoy:
        code = f"""
        import contextlib, os, sys
        for group in ({decoy.pid}, int(sys.argv[1])):
            with contextlib.suppress(OSError):
                os.setpgid(0, group)
            print(os.getpgid(0) == int(sys.argv[2]))
        """
        try:
            assert bash(f"{python(code)} $PPID $$; true") == (0, "True\nTrue\n")
        finally:
            decoy.kill()
