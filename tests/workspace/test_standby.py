"""A jail that waits for an episode's next command is used only if a new one would be the same."""

import os
import signal

import pytest
from processes import children, eventually, running

from patchbench import limits
from patchbench.confinement import jail, visible
from patchbench.confinement.launching import launcher
from patchbench.workspace import standby


@pytest.fixture(autouse=True)
def none_waiting(monkeypatch):
    monkeypatch.setattr(standby, "_waiting", {})


def supervisor_after(shell):
    """The one that waits once the shell has run a command."""
    jail.support()
    before = children(launcher.pid)
    shell.bash("true")

    def waiting():
        new = [pid for pid in children(launcher.pid) - before if children(pid)]
        return len(new) == 1 and new[0]

    return eventually(waiting)


def test_the_next_command_uses_it_and_closing_ends_it(shell, host):
    first = supervisor_after(shell)
    second = supervisor_after(shell)
    assert running(second) and eventually(lambda: not running(first))
    shell.close()
    assert eventually(lambda: not running(second)) and not standby._waiting


def test_one_that_was_killed_costs_no_command(shell, host):
    pid = supervisor_after(shell)
    family = [pid, *children(pid)]
    os.kill(pid, signal.SIGKILL)
    assert eventually(lambda: not any(map(running, family)))
    assert shell.bash("echo fine") == "fine\n"


def test_a_folder_that_became_secret_meanwhile_is_not_shown(host, tmp_path, monkeypatch):
    monkeypatch.setattr(visible, "_secrets", set(visible._secrets))
    (decoy := tmp_path / "shown/tasks").mkdir(parents=True)
    (decoy / "answer").write_text("decoy")
    place = jail.Jail(jail.scratch_folder(), [str(decoy.parent)])

    def reads_it():
        with standby.take(place, {}).running(["cat", f"{decoy}/answer"]) as started:
            return jail.follow(*started, 60)[0] == 0

    standby.order(place, {})
    assert reads_it()
    standby.order(place, {})
    jail.hide(decoy)
    assert not reads_it()


def test_only_so_many_wait_and_an_old_one_makes_room(open_shell, monkeypatch):
    monkeypatch.setattr(limits, "STANDBY_JAILS", 2)
    shells = [open_shell() for _ in range(3)]
    for shell in shells:
        shell.bash("true")
    folders = [str(shell.testbed.parent) for shell in shells]
    assert list(standby._waiting) == folders[:2]
    monkeypatch.setattr(standby, "_STALE_SECONDS", 0)
    shells[2].bash("true")
    assert list(standby._waiting) == folders[1:]
