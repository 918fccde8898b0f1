"""Each of the shell's trials holds, and gets through without its guard."""

import errno

import docker_host
import pytest

from patchbench.confinement import jail
from patchbench.errors import SandboxError
from patchbench.workspace import shell_support
from patchbench.workspace.doctor import SHELL_TRIALS, examine_shell


def test_every_trial_holds(host):
    assert [trial.claim for trial, held in examine_shell() if not held] == []


@pytest.mark.parametrize("guard", ["landlock", "rlimits"])
def test_without_a_guard_just_its_trials_get_through(guard):
    failed = [trial for trial, held in examine_shell({"namespaces", guard}) if not held]
    assert failed == [trial for trial in SHELL_TRIALS if trial.guard == guard]


def test_seccomp_alone_stops_its_trials_as_it_must_under_an_older_landlock():
    """Newer versions of Landlock stop signals too, so both are switched off to see them pass."""
    failed = {t.guard for t, held in examine_shell({"namespaces", "landlock"}) if not held}
    held = [t.guard for t, held in examine_shell({"namespaces", "landlock", "seccomp"}) if held]
    assert (failed, held) == ({"landlock"}, ["rlimits"])


def test_a_host_without_landlock_has_no_shell(monkeypatch):
    def missing():
        raise OSError

    monkeypatch.setattr(jail, "Landlock", missing)
    monkeypatch.setattr(jail, "support", jail.support.__wrapped__)
    assert "Landlock" in shell_support()


def test_a_passing_fault_does_not_turn_the_shell_off_for_good(monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    usual = jail.support()
    jail.support.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(jail, "scratch_folder", full)
        with pytest.raises(SandboxError, match="No space left on device; check TMPDIR"):
            shell_support()
    assert jail.support() == usual


def test_a_host_that_refuses_ptrace_has_no_shell_and_says_why(monkeypatch):
    monkeypatch.setattr(docker_host, "REFUSED", f"{docker_host.REFUSED} ptrace")
    with docker_host.filtered_launcher():
        assert "cannot trace a child: Operation not permitted" in shell_support()
