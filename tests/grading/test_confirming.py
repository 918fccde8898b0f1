"""Which runs may live at the same time. A scripted backend plays the selection."""

import threading
import time
from types import SimpleNamespace

import pytest

from patchbench.backends.interface import CalledOff, CheckJob, Outcomes
from patchbench.grading.confirming import run_and_confirm
from patchbench.verdict import Checks

REST = Checks(visible=frozenset({"mended", "near", "far", "farther"}), probes=frozenset({"probe"}))
HIDDEN = Checks(hidden=frozenset({"secret"}))
EVERY = REST | HIDDEN
SELECTED = EVERY - Checks(visible=frozenset({"far", "farther"}))
MOST = EVERY - Checks(visible=frozenset({"far"}))
TASK = SimpleNamespace(
    record=SimpleNamespace(checks=EVERY),
    baseline=SimpleNamespace(failing=Checks(visible=frozenset({"mended"}))),
    project=SimpleNamespace(hidden_tests_apart=True, lock=None),
)
NONE, PATIENCE = Checks(), 10


class Backend:
    """The rest of the checks wait in their visible group until they are let go."""

    def __init__(self, script, failing=NONE):
        self.script, self.failing, self.log = script, failing, []
        self.started, self.let_go, self.ended = (threading.Event() for _ in range(3))

    def grade(self, spare=True, selected=SELECTED):
        job = CheckJob(TASK.project, {}, selected, TASK.record, PATIENCE)
        return run_and_confirm(self.run, self, TASK, job, lambda: spare)

    def shortened(self, job, selected):
        return job

    def note_run(self, job, seconds):
        pass

    def run(self, job):
        outcomes = Outcomes(asked=job.checks, passed=job.checks - self.failing, changed={"f"})
        if job.checks in (SELECTED, MOST):
            self.script(self, job, outcomes)
        elif job.checks == REST:
            self.run_rest(job, outcomes)
        else:
            self.log.append("hidden" if job.checks == HIDDEN else "every")
            self.let_go.set()
        return outcomes

    def run_rest(self, job, outcomes):
        self.log.append("rest")
        self.started.set()
        deadline = time.monotonic() + PATIENCE
        try:
            while not self.let_go.wait(0.005) and time.monotonic() < deadline:
                job.on_tick(0, False)
            job.on_group("probes", outcomes)
            self.log.append("rest has probes")
        except CalledOff:
            self.log.append("rest stopped")
            raise
        finally:
            self.ended.set()


def mend(backend, job, outcomes):
    job.on_group("visible", outcomes)
    job.on_result("mended", True)
    assert backend.started.wait(PATIENCE)


def mend_and_finish(backend, job, outcomes):
    mend(backend, job, outcomes)
    job.on_group("probes", outcomes)


def test_the_rest_sets_out_while_the_selection_runs_and_is_not_run_again():
    backend = Backend(mend_and_finish)
    assert backend.grade().passed == EVERY
    assert backend.log == ["rest", "hidden", "rest has probes"]


@pytest.mark.parametrize("results", [[("mended", False)], [("near", False), ("mended", True)]])
def test_a_patch_that_fails_first_starts_nothing_else(results):
    def script(backend, job, outcomes):
        job.on_group("visible", outcomes)
        job.on_result("near", True)
        for result in results:
            job.on_result(*result)

    backend = Backend(script, failing=Checks(visible=frozenset({results[0][0]})))
    assert backend.grade().asked == SELECTED
    assert backend.log == []


def to_the_end(backend, job, outcomes):
    job.on_group("visible", outcomes)
    job.on_result("mended", True)
    job.on_group("probes", outcomes)
    job.on_group("hidden", outcomes)
    backend.log.append("selected hidden")


def mend_or_give_the_verdict(backend, job, outcomes):
    if job.on_group:
        to_the_end(backend, job, outcomes)
    backend.log.append("selection")


def test_without_a_spare_cpu_the_parts_take_turns_and_no_hidden_test_runs_twice():
    backend = Backend(to_the_end)
    assert backend.grade(spare=False).passed == EVERY
    assert backend.log == ["hidden", "rest", "rest has probes"]


def test_if_the_hidden_part_fails_the_selection_gives_the_verdict():
    backend = Backend(mend_or_give_the_verdict, failing=HIDDEN)
    assert backend.grade(spare=False).passed == SELECTED - HIDDEN
    assert backend.log == ["hidden", "selection"]


def test_a_selection_of_most_tests_gives_way_to_both_parts_once_it_has_mended_one():
    def script(backend, job, outcomes):
        job.on_group("visible", outcomes)
        job.on_result("near", True)
        backend.log.append("near")
        job.on_result("mended", True)
        backend.log.append("went on")

    backend = Backend(script)
    assert backend.grade(selected=MOST).passed == EVERY
    assert sorted(backend.log) == ["hidden", "near", "rest", "rest has probes"]


def test_a_selection_that_gave_way_writes_its_text_only_once_both_parts_have_ended():
    backend = Backend(mend_or_give_the_verdict, failing=HIDDEN)
    assert backend.grade(selected=MOST).passed == MOST - HIDDEN
    assert backend.log[-1] == "selection"
    assert backend.ended.is_set()


def test_the_hidden_part_stops_when_the_rest_has_failed():
    class Waiting(Backend):
        def run(self, job):
            if job.checks == HIDDEN:
                self.let_go.set()
                deadline = time.monotonic() + PATIENCE
                while time.monotonic() < deadline:
                    job.on_tick(0, False)
                    time.sleep(0.005)
                self.log.append("hidden went on")
            return super().run(job)

    near = Checks(visible=frozenset({"near"}))
    backend = Waiting(mend_or_give_the_verdict, failing=near)
    assert backend.grade(selected=MOST).passed == MOST - near
    assert backend.log == ["rest", "rest has probes", "selection"]


def test_a_selection_in_which_a_test_overran_goes_on_to_its_hidden_tests():
    def script(backend, job, outcomes):
        outcomes.kinds["near"] = "stopped"
        to_the_end(backend, job, outcomes)

    backend = Backend(script, failing=Checks(visible=frozenset({"near"})))
    assert backend.grade(spare=False).asked == SELECTED
    assert backend.log == ["selected hidden"]


def test_the_rest_has_ended_before_a_failing_verdict_is_given():
    backend = Backend(mend_and_finish, failing=HIDDEN)
    assert backend.grade().passed == SELECTED - HIDDEN
    assert backend.log == ["rest", "rest stopped"]


def test_the_rest_gets_no_probe_while_the_selection_can_write_text():
    def script(backend, job, outcomes):
        mend(backend, job, outcomes)
        backend.let_go.set()
        assert backend.ended.wait(PATIENCE)
        backend.log.append("text closed")
        job.on_group("probes", outcomes)

    backend = Backend(script)
    assert backend.grade().passed == EVERY
    assert backend.log[:3] == ["rest", "rest stopped", "text closed"]


def test_the_rest_has_ended_before_the_selection_begins_again():
    def script(backend, job, outcomes):
        mend_and_finish(backend, job, outcomes)
        job.on_group("visible", outcomes)
        backend.log.append("again")
        job.on_group("probes", outcomes)

    backend = Backend(script)
    assert backend.grade().passed == EVERY
    assert backend.log[:3] == ["rest", "rest stopped", "again"]


def test_a_failure_of_the_rest_is_found_again_in_the_usual_order():
    far = Checks(visible=frozenset({"far"}))
    backend = Backend(mend_and_finish, failing=far)
    assert backend.grade().passed == EVERY - far
    assert backend.log == ["rest", "hidden", "rest has probes", "every"]
