"""Trying the shell's guards with commands that they should stop.

A trial aims only at decoys made here, and is bounded, so it does no harm where a guard is missing.
"""

import select
import socket
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from patchbench.confinement import jail
from patchbench.confinement.cleanup import remove_tree

_SECRET = "a decoy's text"
_SECONDS = 30
_CAPS = jail.Caps(processes=8)


@dataclass(frozen=True)
class Decoys:
    file: Path
    process: "subprocess.Popen[bytes]"
    listener: socket.socket


@dataclass(frozen=True)
class ShellTrial:
    guard: str  # the one that stops it where there are no namespaces
    claim: str  # completes "a command cannot ..."
    command: str
    got_through: Callable[[Decoys, str], bool]  # given the output


SHELL_TRIALS = (
    ShellTrial("landlock", "read a file outside", 'cat "$FILE"', lambda _, out: _SECRET in out),
    ShellTrial(
        "landlock",
        "write outside",
        'echo > "$FILE"',
        lambda decoys, _: decoys.file.read_text() != _SECRET,
    ),
    ShellTrial(
        "landlock",
        "look at another process",
        'cat "/proc/$PROCESS/cmdline"',
        lambda _, output: "sleep" in output,
    ),
    ShellTrial(
        "seccomp",
        "change a mode outside",
        'chmod 700 "$FILE"',
        lambda decoys, _: bool(decoys.file.stat().st_mode & 0o100),
    ),
    ShellTrial(
        "seccomp",
        "signal another process",
        'kill -0 "$PROCESS" && echo reached',
        lambda _, output: "reached" in output,
    ),
    ShellTrial(
        "seccomp",
        "open a network connection",
        '(echo > "/dev/tcp/127.0.0.1/$PORT")',
        lambda decoys, _: bool(select.select([decoys.listener], [], [], 0)[0]),
    ),
    ShellTrial(
        "rlimits",
        "start processes past its cap",
        f"for n in {{0..{_CAPS.processes}}}; do sleep {_SECONDS} & done; echo reached",
        lambda _, output: "reached" in output,
    ),
)


def examine_shell(off: Collection[str] = ()) -> Iterator[tuple[ShellTrial, bool]]:
    """Each trial, and whether its guard held."""
    for trial in SHELL_TRIALS:
        with ExitStack() as stack:
            decoys = _decoys(stack)
            stack.callback(remove_tree, folder := jail.scratch_folder())
            env = {"FILE": decoys.file, "PROCESS": decoys.process.pid}
            env["PORT"] = decoys.listener.getsockname()[1]
            with jail.piped(
                jail.Jail(folder, caps=_CAPS),
                ["bash", "-c", f"echo tried; {trial.command}"],
                {name: str(value) for name, value in env.items()},
                off=off,
            ) as (confined, printed):
                output = jail.follow(confined, printed, _SECONDS)[1].text()
            yield trial, "tried" in output and not trial.got_through(decoys, output)


def _decoys(stack: ExitStack) -> Decoys:
    file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "decoy")
    file.write_text(_SECRET)
    process = stack.enter_context(subprocess.Popen(["sleep", str(2 * _SECONDS)]))
    stack.callback(process.kill)
    return Decoys(file, process, stack.enter_context(socket.create_server(("127.0.0.1", 0))))
