"""Every guard holds, and the trials of each one fail when it is switched off."""

import os

import pytest

from patchbench.building.doctor import TRIALS, examine
from patchbench.cli import main
from patchbench.grading.grader import Grader

SWITCHES = [
    *("landlock", "seccomp", "rlimits", "capabilities", "watchdog", "output"),
    *("token", "equality", "integrity", "canary", "finish"),
]


def test_doctor_finds_full_isolation_and_every_guard_holding(capsys):
    code = main(["doctor"])
    lines = capsys.readouterr().out.splitlines()
    assert [line for line in lines if line.startswith("FAILS")] == []
    assert {line.split()[1] for line in lines if line.startswith("holds")} == set(SWITCHES)
    assert (code, lines[-1]) == (0, "isolation: full")


@pytest.mark.parametrize("guard", SWITCHES)
def test_without_a_guard_each_of_its_trials_gets_through(guard, own_grader):
    if guard == "capabilities" and os.geteuid() != 0:
        pytest.skip("only root has capabilities to drop")
    trials = [trial for trial in TRIALS if trial.guard == guard]
    assert {trial.claim: held for trial, held in examine(own_grader(guard), trials)} == {
        trial.claim: False for trial in trials
    }


@pytest.mark.parametrize(
    ("off", "level"), [({"seccomp"}, "partial"), ({"seccomp", "landlock"}, "none")]
)
def test_doctor_says_no_where_a_mechanism_is_missing(off, level, monkeypatch, capsys):
    monkeypatch.setattr("patchbench.cli.doctor.Grader", lambda workers: Grader(workers, off=off))
    quick = [trial for trial in TRIALS if trial.guard in ("seccomp", "equality")]
    monkeypatch.setattr("patchbench.cli.doctor.examine", lambda grader: examine(grader, quick))
    assert main(["doctor"]) == 1
    out = capsys.readouterr().out
    assert f"isolation: {level}\n" in out
    assert "FAILS  seccomp       open a network connection" in out
    assert "holds  equality" in out
    assert "install libseccomp" in out
