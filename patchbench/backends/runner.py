"""One job: visible tests, then probes, then hidden tests.

That order is part of the defence. Nothing hidden reaches the child until the feedback is closed,
and the hidden tests, which may spell out what a probe asks for, come last.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from itertools import islice
from typing import Any

from patchbench import limits
from patchbench.backends import host_faults
from patchbench.backends.answers import matches, mismatch
from patchbench.backends.commands import Commands
from patchbench.backends.compiled import PROBES, CompiledProject
from patchbench.backends.connection import Clock, Connection, Crash, Death, OutOfTime, Overrun
from patchbench.backends.interface import IMPORT, Cases, CheckJob, Mark, Outcomes, Studied
from patchbench.errors import SandboxError
from patchbench.failure import Failure
from patchbench.verdict import Checks

_UNFINISHED = Failure("guard", "the test did not run to its end")
_RIGGED = Failure("guard", "an object that agrees with whatever it is compared to is not an answer")
_OVERRAN = Failure("stopped", "timeout: the test used up its CPU time")
_ENDED = Failure("stopped", "the run ended during this test")
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Unfit(Exception):
    """The patch changes code that had run before its child was forked."""


class _Invalid(Exception):
    pass


class _Stop(Exception):
    pass


class Runner:
    """Leads children through one job. `take` gives a child that has run no patch.

    With `take_hidden`, hidden tests run only in the children that it gives.
    """

    def __init__(
        self,
        job: CheckJob,
        compiled: CompiledProject,
        take: Callable[[], Connection],
        off: Collection[str],
        commands: Commands | None = None,
        take_hidden: Callable[[], Connection] | None = None,
    ) -> None:
        self._job, self._compiled, self._take, self._off = job, compiled, take, off
        self._commands, self._take_hidden = commands or Commands(job, compiled), take_hidden
        self._clock = Clock(
            job.seconds, job.on_tick, stalls=bool(job.project.lock) and job.record is None
        )
        self._result = Outcomes()
        self._child: Connection | None = None
        self._ahead: Connection | None = None  # for the hidden tests, and loading meanwhile
        self._loading = self._used = False  # of the present child
        self._failed = self._no_space = False  # of any check in the present child
        self._overruns = self._finished = 0
        self._passed: defaultdict[str, set[str]] = defaultdict(set)
        self._found: defaultdict[str, set[str]] = defaultdict(set)
        self._covered: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(
            lambda: defaultdict(set)
        )

    def run(self) -> Outcomes:
        result = self._result
        try:
            self._run_groups()
            self._retire()
        finally:
            for child in filter(None, (self._child, self._ahead)):
                child.close()
        result.passed, result.found = _as_checks(self._passed), _as_checks(self._found)
        result.coverage = {unit: _as_checks(groups) for unit, groups in self._covered.items()}
        result.wall_seconds = self._clock.used
        return result

    def _run_groups(self) -> None:
        result, group, checks = self._result, "visible", self._job.checks
        try:
            self._start(digest=callable(checks))
            if callable(checks):
                self._await_load()
                checks = checks(result.changed)
                if checks.hidden and self._take_hidden:
                    self._ahead = self._take_hidden()
                    self._load(self._ahead)
            result.asked = checks or Checks()
            for group in ("visible", "probes", "hidden"):
                if self._job.on_group:
                    self._job.on_group(group, result)
                self._run_group(group, None if checks is None else getattr(checks, group))
            self._await_load()
        except _Invalid as error:
            result.status, result.stopped = "invalid_python", str(error)
        except _Stop as error:
            result.stopped = str(error)
        except OutOfTime:
            result.status = "timeout"
            result.stopped = f"the patch used its {self._clock.allowed:g} s of wall time"
        except Crash as error:
            result.status = "crashed"
            result.doubtful |= isinstance(error, Death)
            # How it died during a hidden check is the patch's to choose, and so could leak one.
            detail = str(error) if group == "visible" else "in a hidden check"
            result.stopped = f"the patch crashed: {detail}"
        self._failed |= bool(result.stopped)

    def _start(self, digest: bool = False) -> Connection:
        self._child = child = self._take()
        self._load(child, digest)
        self._loading, self._used = True, False
        return child

    def _load(self, child: Connection, digest: bool = False) -> None:
        token = child.begin(self._clock, self._off, self._commands.report_bytes)
        child.send(**self._commands.load(digest), token=token)
        if child is self._ahead:
            child.deliver()

    def _retire(self) -> None:
        """Be done with the present child, once sure that the host did not cause its failures."""
        if self._child:
            if self._failed:
                host_faults.check_disk(self._child.process.disk, self._no_space)
                self._result.doubtful |= self._no_space or self._child.lost_files()
            self._child.close()
        self._child, self._failed, self._no_space = None, False, False

    def _await_load(self) -> None:
        if not (self._loading and self._child):
            return
        self._loading = False
        try:
            kind, content, *more = self._child.receive(self._commands.compile_cpu)
        except (Overrun, Crash) as error:
            self._result.doubtful |= isinstance(error, Death)
            raise _Invalid("the patch does not compile: it is too much for the compiler") from None
        if kind == "unwritten":
            raise SandboxError(f"the task's files could not be written: {content}")
        if kind == "invalid":
            raise _Invalid(content)
        if kind == "unfit":
            raise Unfit
        content = self._commands.loaded(content, *more)
        paths = {unit.partition("::")[0] for unit in content}
        before = {u: d for u, d in self._compiled.digests.items() if u.partition("::")[0] in paths}
        changed = {unit for unit, _ in before.items() ^ content.items()}
        # Removed files and data have no digest.
        self._result.changed |= changed | (self._job.differing_paths() - paths)

    def _run_group(self, group: str, only: frozenset[str] | None) -> None:
        project = self._job.project
        if group == "probes" and project.probes and self._compiled.probes is None:
            self._result.failures[PROBES] = Failure(
                "exception", "it does not compile", "SyntaxError"
            )
        command = self._commands.group(group, only)
        if command is None:
            return
        if group == "hidden" and self._take_hidden:
            self._await_load()
            self._retire()
            self._child, self._ahead, self._loading = self._ahead, None, bool(self._ahead)
            self._take = self._take_hidden
        elif group == "hidden" and project.hidden_tests_apart and self._used:
            self._retire()
        # Hidden files that replace visible ones hold the visible tests too.
        done = set(self._found["visible"]) if group == "hidden" and only is None else set()
        explain = self._job.for_author or group == "visible"
        while only is None or not done or only - done:
            child = self._child or self._start()
            request = self._commands.request(only, done, explain)
            request["course"] = None if done else self._commands.course(group)
            child.send(**command, request=request)
            self._used = True
            self._await_load()
            if self._follow(child, group, only, done):
                return

    def _follow(
        self, child: Connection, group: str, only: frozenset[str] | None, done: set[str]
    ) -> bool:
        """Take in one command's events. False means that a check overran and the rest are due."""
        result, name = self._result, IMPORT
        explain = self._job.for_author or group == "visible"
        judge = self._judge_probe if group == "probes" else self._judge_test
        try:
            names = self._take_collection(child, group, only, explain)
            for name in (due := iter(names)):
                done.add(name)
                [outcome] = self._expect(child, "result", group, name)
                if "spared" in outcome:
                    self._spare(group, [name, *islice(due, outcome["spared"] - 1)], done)
                    continue
                if (failure := judge(name, outcome)) is None:
                    self._passed[group].add(name)
                else:
                    self._failed = True
                    self._no_space |= outcome.get("no_space") is True
                    result.kinds[name] = failure.kind
                    if explain:
                        result.failures[name] = failure
                self._finished += 1
                if self._job.on_progress:
                    self._job.on_progress(self._finished, len(result.asked))
                if self._job.on_result:
                    self._job.on_result(name, failure is None)
            name = IMPORT
            if child.receive(self._commands.cpu(name)) != ["done"]:
                raise ValueError
        except Overrun:
            self._overran(name, explain)
            return False
        except (OutOfTime, Crash):
            if explain and name != IMPORT:
                result.failures[name] = _ENDED
            raise
        except _MALFORMED:
            self._passed.pop(group, None)
            raise Crash("it sent the grader a report of its own") from None
        return True

    def _spare(self, group: str, names: list[str], done: set[str]) -> None:
        marks = self._job.marks[group]
        if any(marks[name] != Mark.SPARE for name in names):
            raise ValueError
        done.update(names)
        self._passed[group].update(names)
        self._finished += len(names)
        self._result.spared += len(names)
        if self._job.on_progress:
            self._job.on_progress(self._finished, len(self._result.asked))

    def _take_collection(
        self, child: Connection, group: str, only: frozenset[str] | None, explain: bool
    ) -> list[str]:
        result = self._result
        names, failures, plain, cases = self._expect(child, "collected", group, IMPORT)
        if only is not None and not only.issuperset(names):
            raise ValueError
        self._failed |= bool(failures)
        if explain:
            result.failures |= {str(p): Failure.from_report(why) for p, why in failures.items()}
        for test, (ids, distinct) in cases.items():
            result.cases[group, str(test)] = Cases(tuple(map(str, ids)), int(distinct))
        result.plain &= bool(plain)
        self._found[group].update(names)
        return list(names)

    def _expect(self, child: Connection, kind: str, group: str, name: str) -> list[Any]:
        event, seconds, covered, *details = child.receive(self._commands.cpu(name))
        if event != kind:
            raise ValueError
        if self._job.for_author:
            self._result.seconds[name] = max(seconds, self._result.seconds.get(name, 0.0))
        if self._job.trace:
            units, shared = covered
            self._result.imported.update(shared, units if name == IMPORT else ())
            for unit in units if name != IMPORT else ():
                self._covered[unit][group].add(name)
        return details

    def _judge_test(self, name: str, outcome: Mapping[str, Any]) -> Failure | None:
        if self._job.listing:
            self._result.titles[name] = str(outcome["title"])
            return None
        if self._job.study:
            self._result.studied[name] = Studied(*outcome["study"])
        if "why" in outcome:
            return Failure.from_report(outcome["why"])
        if outcome["finished"] is not True:
            if self._job.record and name not in self._job.record.unfinished:
                return _RIGGED if outcome.get("rigged") else _UNFINISHED
            self._result.unfinished.add(name)
        return None

    def _judge_probe(self, name: str, answer: Mapping[str, Any]) -> Failure | None:
        if self._job.for_author:
            self._result.answers[name] = {
                key: answer[key] for key in ("value", "raises", "unfit") if key in answer
            }
        if "unfit" in answer:
            return Failure("wrong_answer", f"it returns {answer['unfit']}")
        if self._job.record and not matches(self._job.record.answers.get(name, {}), answer):
            kind = mismatch(self._job.record.answers.get(name, {}), answer)
            return Failure(kind, "its answer is not the reference's")
        return None

    def _overran(self, name: str, explain: bool) -> None:
        self._retire()
        self._result.status = "timeout"
        self._overruns += 1
        if name == IMPORT:
            raise _Stop("importing the code used up its CPU time")
        self._result.kinds[name] = _OVERRAN.kind
        if explain:
            self._result.failures[name] = _OVERRAN
        if self._overruns >= limits.MAX_OVERRUNS:
            raise _Stop(f"{limits.MAX_OVERRUNS} checks used up their CPU time")


def _as_checks(groups: Mapping[str, set[str]]) -> Checks:
    return Checks(**{group: frozenset(names) for group, names in groups.items()})
