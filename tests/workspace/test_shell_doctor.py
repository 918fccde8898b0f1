"""Each of the shell's trials holds, and gets through without its guard."""

import errno

import pytest

from patchbench.confinement import jail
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
    monkeypatch.setattr(jail, "_probe", jail._probe.__wrapped__)
    assert "Landlock" in shell_support()


def test_a_passing_fault_does_not_turn_the_shell_off_for_good(monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    usual = jail.support()
    jail._probe.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(jail, "scratch_folder", full)
        assert "No space left on device; check TMPDIR" in shell_support()
    assert jail.support() == usual
