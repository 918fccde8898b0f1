"""One job: visible tests, then probes, then hidden tests.

That order is part of the defence. Nothing hidden reaches the child until the feedback is closed,
and the hidden tests, which may spell out what a probe asks for, come last.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import Any

from patchbench import limits
from patchbench.backends import Job, Outcomes
from patchbench.backends.child.answers import matches
from patchbench.backends.child.channel import IMPORT
from patchbench.backends.compiled import PROBES, CompiledProject
from patchbench.backends.connection import Clock, Connection, Crash, OutOfTime, Overrun
from patchbench.failure import Failure
from patchbench.verdict import Checks

_UNFINISHED = Failure("guard", "the test did not run to its end")
_RIGGED = Failure("guard", "an object that agrees with whatever it is compared to is not an answer")


class _Invalid(Exception):
    pass


class _Stop(Exception):
    pass


class Runner:
    """Leads children through one job. `take` gives a child that has run nothing."""

    def __init__(
        self,
        job: Job,
        compiled: CompiledProject,
        take: Callable[[], Connection],
        off: Collection[str],
    ) -> None:
        self.job, self.project, self.record = job, job.project, job.record
        self.compiled, self.take, self.off = compiled, take, off
        self.clock = Clock(job.seconds, job.on_tick)
        self._result = Outcomes()
        self._process: Connection | None = None
        self._loading = False
        self._overruns = 0
        self._passed: defaultdict[str, set[str]] = defaultdict(set)
        self._found: defaultdict[str, set[str]] = defaultdict(set)
        self._covered: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(
            lambda: defaultdict(set)
        )
        self._cpu = {"": limits.WALL_SECONDS}
        if self.record:
            self._cpu = {**self.record.cpu_limits, "": limits.MIN_CPU_SECONDS}

    def run(self) -> Outcomes:
        plan = self.job.checks
        result, group = self._result, "visible"
        try:
            self._start(digest=callable(plan))
            if callable(plan):
                self._await_load()
                plan = plan(result.changed)
            for group in ("visible", "probes", "hidden"):
                self._run_group(group, None if plan is None else getattr(plan, group))
        except _Invalid as error:
            result.status, result.stopped = "invalid_python", str(error)
        except _Stop as error:
            result.stopped = str(error)
        except OutOfTime:
            result.status = "timeout"
            result.stopped = f"the patch used its {self.clock.allowed:g} s of wall time"
        except Crash as error:
            result.status = "crashed"
            # How it died during a hidden check is the patch's to choose, and so could leak one.
            detail = str(error) if group == "visible" else "in a hidden check"
            result.stopped = f"the patch crashed: {detail}"
        finally:
            self._retire()
        result.passed, result.found = _as_checks(self._passed), _as_checks(self._found)
        result.coverage = {unit: _as_checks(groups) for unit, groups in self._covered.items()}
        return result

    def _limit(self, name: str) -> float:
        return self._cpu.get(name) or self._cpu[""]

    def _retire(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _start(self, digest: bool = False) -> Connection:
        project, compiled = self.project, self.compiled
        texts = {**project.reference, **self.job.changes}
        sources = {path: text for path, text in texts.items() if text is not None}
        files = {path: data for path, data in project.support.items() if path not in texts}
        files |= {path: text.encode() for path, text in sources.items()}
        code = {p: c for p, c in compiled.reference.items() if texts[p] == project.reference[p]}
        self._process = process = self.take()
        process.send(
            "load",
            token=process.begin(self.clock, self.off),
            cpu=self._compile_limit,
            files=files,
            code={**compiled.support, **code},
            sources=[path for path in sources if path.endswith(".py")],
            settings={**compiled.settings, "plain": bool(self.record and self.record.plain)},
            digest=digest,
            trace=self.job.trace,
        )
        self._loading = True
        return process

    @property
    def _compile_limit(self) -> float:
        return max(limits.COMPILE_CPU_SECONDS, self._limit(IMPORT))

    def _await_load(self) -> None:
        if not (self._loading and self._process):
            return
        self._loading = False
        try:
            kind, content = self._process.receive(self._compile_limit)
        except (Overrun, Crash):
            raise _Invalid("the patch does not compile: it is too much for the compiler") from None
        if kind == "invalid":
            raise _Invalid(content)
        paths = {unit.partition("::")[0] for unit in content}
        before = {u: d for u, d in self.compiled.digests.items() if u.partition("::")[0] in paths}
        self._result.changed |= {unit for unit, _ in before.items() ^ content.items()}
        # Removed files and data have no digest.
        changes, reference = self.job.changes, self.project.reference
        self._result.changed |= {
            p for p in changes.keys() - paths if changes[p] != reference.get(p)
        }

    def _run_group(self, group: str, only: frozenset[str] | None) -> None:
        command = self._command(group, only)
        if command is None:
            return
        if group == "hidden" and self.project.hidden.keys() & self.project.support.keys():
            self._retire()  # It has imported the files that are about to be replaced.
        # Hidden files that replace visible ones hold the visible tests too.
        done = set(self._found["visible"]) if group == "hidden" and only is None else set()
        explain = self.job.for_author or group == "visible"
        while only is None or not done or only - done:
            order = {"only": only, "skip": done, "cpu": self._cpu, "explain": explain}
            process = self._process or self._start()
            process.send(**command, order=order)
            self._await_load()
            if self._follow(process, group, only, done):
                return

    def _command(self, group: str, only: frozenset[str] | None) -> dict[str, Any] | None:
        project, settings = self.project, self.project.settings
        if group == "probes":
            if project.probes and self.compiled.probes is None:
                self._result.failures[PROBES] = Failure(
                    "exception", "it does not compile", "SyntaxError"
                )
            wanted = project.probes and self.compiled.probes and only != frozenset()
            return {"command": "probes", "code": self.compiled.probes} if wanted else None
        paths = settings.tests if group == "visible" else settings.hidden_tests
        if only is not None:
            needed = {name.partition("::")[0] for name in only}
            paths = tuple(path for path in paths if path in needed)
        command = {"command": "tests", "paths": paths, "files": {}, "code": {}, "modules": ()}
        if group == "hidden":
            hidden = {"files": dict(project.hidden), "code": dict(self.compiled.hidden)}
            return {**command, **hidden} if paths else None
        # With no visible test, an error at import would otherwise never be shown.
        if not paths and project.one_file:
            command["modules"] = project.top_level_names
        return command

    def _follow(
        self, process: Connection, group: str, only: frozenset[str] | None, done: set[str]
    ) -> bool:
        """Take in one command's events. False means that a check overran and the rest are due."""
        result, name = self._result, IMPORT
        explain = self.job.for_author or group == "visible"
        try:
            names, errors, plain = self._expect(process, "collected", group, IMPORT)
            if explain:
                result.failures |= {
                    str(path): Failure.from_report(why) for path, why in errors.items()
                }
            if only is not None and not only.issuperset(names):
                raise ValueError
            result.plain &= bool(plain)
            self._found[group].update(names)
            for name in names:
                done.add(name)
                [outcome] = self._expect(process, "result", group, name)
                why = (self._judge_probe if group == "probes" else self._judge_test)(name, outcome)
                if why is None:
                    self._passed[group].add(name)
                elif explain:
                    result.failures[name] = why
            name = IMPORT
            if process.receive(self._limit(name)) != ["done"]:
                raise ValueError
        except Overrun:
            self._overran(name, explain)
            return False
        except (OutOfTime, Crash):
            if explain and name != IMPORT:
                result.failures[name] = Failure("stopped", "the run ended during this test")
            raise
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            self._passed.pop(group, None)
            raise Crash("it sent the grader a report of its own") from None
        return True

    def _expect(self, process: Connection, kind: str, group: str, name: str) -> list[Any]:
        event, seconds, covered, *details = process.receive(self._limit(name))
        if event != kind:
            raise ValueError
        if self.job.for_author:
            self._result.seconds[name] = max(seconds, self._result.seconds.get(name, 0.0))
        if self.job.trace:
            units, shared = covered
            self._result.imported.update(shared, units if name == IMPORT else ())
            for unit in units if name != IMPORT else ():
                self._covered[unit][group].add(name)
        return details

    def _judge_test(self, name: str, outcome: Mapping[str, Any]) -> Failure | None:
        if "why" in outcome:
            return Failure.from_report(outcome["why"])
        if outcome["finished"] is not True:
            if self.record and name not in self.record.unfinished:
                return _RIGGED if outcome.get("liar") else _UNFINISHED
            self._result.unfinished.add(name)
        return None

    def _judge_probe(self, name: str, answer: Mapping[str, Any]) -> Failure | None:
        if self.job.for_author:
            self._result.answers[name] = {k: v for k, v in answer.items() if k != "bases"}
        if "unfit" in answer:
            return Failure("wrong_answer", f"it returns {answer['unfit']}")
        if self.record and not matches(self.record.answers.get(name, {}), answer):
            return Failure("wrong_answer", "its answer is not the reference's")
        return None

    def _overran(self, name: str, explain: bool) -> None:
        self._retire()
        self._result.status = "timeout"
        self._overruns += 1
        if name == IMPORT:
            raise _Stop("importing the code used up its CPU time")
        if explain:
            self._result.failures[name] = Failure(
                "stopped", "timeout: the test used up its CPU time"
            )
        if self._overruns >= limits.MAX_OVERRUNS:
            raise _Stop(f"{limits.MAX_OVERRUNS} checks used up their CPU time")


def _as_checks(groups: Mapping[str, set[str]]) -> Checks:
    return Checks(**{group: frozenset(names) for group, names in groups.items()})
