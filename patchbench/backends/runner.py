"""One run of some sources: visible tests, then probes, then hidden tests.

That order is part of the defence. Nothing hidden reaches the child until the feedback is closed,
and the hidden tests, which may spell out what a probe asks for, come last.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from patchbench import limits
from patchbench.backends.child.answers import matches
from patchbench.backends.child.channel import IMPORT
from patchbench.backends.compiled import PROBES, Bundle
from patchbench.backends.connection import Clock, Crash, OutOfTime, Overrun, Process
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.verdict import Checks, Status

Why = tuple[str, str]  # the outermost frame, and the rest
UNFINISHED = "the test did not run to its end"
LIAR = "an object that agrees with whatever it is compared to is not an answer"


@dataclass
class Run:
    """What happened. A patch's run fills only the first five fields; a survey fills them all."""

    status: Status = "graded"
    passed: Checks = field(default_factory=Checks)
    why: dict[str, Why] = field(default_factory=dict)  # by test, or by file that did not import
    stopped: str = ""  # why the run ended early, if it did
    changed: set[str] = field(default_factory=set)  # functions and files unlike the reference's
    found: Checks = field(default_factory=Checks)
    answers: dict[str, Any] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    unfinished: set[str] = field(default_factory=set)  # passed without reaching their last line
    plain: bool = True
    coverage: dict[str, Checks] = field(default_factory=dict)
    imported: set[str] = field(default_factory=set)  # functions that ran for all checks at once

    @property
    def failures(self) -> dict[str, str]:
        return {name: "\n".join(filter(None, why)) for name, why in self.why.items()}


class _Invalid(Exception):
    pass


class _Stop(Exception):
    pass


@dataclass
class Runner:
    """Without a `record` this is a survey, with loose limits; `explain_all` is for authors."""

    take: Callable[[], Process]
    clock: Clock
    off: Collection[str]
    project: Project
    bundle: Bundle
    sources: Mapping[str, str]
    record: ReferenceRecord | None
    explain_all: bool = False
    trace: bool = False

    def __post_init__(self) -> None:
        self._result = Run()
        self._process: Process | None = None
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

    def run(self, plan: Checks | Callable[[set[str]], Checks] | None) -> Run:
        """Run `plan`, or what it picks given the changed functions, or all that can be found."""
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

    def _start(self, digest: bool = False) -> Process:
        project, bundle = self.project, self.bundle
        files = {**project.support, **{p: text.encode() for p, text in self.sources.items()}}
        code = {
            p: c for p, c in bundle.reference.items() if self.sources[p] == project.reference[p]
        }
        self._process = process = self.take()
        process.send(
            "load",
            token=process.begin(self.clock, self.off),
            cpu=self._compile_limit,
            files=files,
            code={**bundle.support, **code},
            sources=list(self.sources),
            settings={**bundle.settings, "plain": bool(self.record and self.record.plain)},
            digest=digest,
            trace=self.trace,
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
        before = {u: d for u, d in self.bundle.digests.items() if u.partition("::")[0] in paths}
        self._result.changed |= {unit for unit, _ in before.items() ^ content.items()}

    def _run_group(self, group: str, only: frozenset[str] | None) -> None:
        command = self._command(group, only)
        if command is None:
            return
        if group == "hidden" and self.project.hidden.keys() & self.project.support.keys():
            self._retire()  # It has imported the files that are about to be replaced.
        # Hidden files that replace visible ones hold the visible tests too.
        done = set(self._found["visible"]) if group == "hidden" and only is None else set()
        explain = self.explain_all or group == "visible"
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
            if project.probes and self.bundle.probes is None:
                self._result.why[PROBES] = ("", "E   SyntaxError: it does not compile")
            wanted = project.probes and self.bundle.probes and only != frozenset()
            return {"command": "probes", "code": self.bundle.probes} if wanted else None
        paths = settings.tests if group == "visible" else settings.hidden_tests
        if only is not None:
            needed = {name.partition("::")[0] for name in only}
            paths = tuple(path for path in paths if path in needed)
        command = {"command": "tests", "paths": paths, "files": {}, "code": {}, "modules": ()}
        if group == "hidden":
            hidden = {"files": dict(project.hidden), "code": dict(self.bundle.hidden)}
            return {**command, **hidden} if paths else None
        # With no visible test, an error at import would otherwise never be shown.
        if not paths and project.one_file:
            command["modules"] = project.top_level_names
        return command

    def _follow(
        self, process: Process, group: str, only: frozenset[str] | None, done: set[str]
    ) -> bool:
        """Take in one command's events. False means that a check overran and the rest are due."""
        result, name = self._result, IMPORT
        explain = self.explain_all or group == "visible"
        try:
            names, errors, plain = self._expect(process, "collected", group, IMPORT)
            if explain:
                result.why |= {str(path): _as_why(why) for path, why in errors.items()}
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
                    result.why[name] = why
            name = IMPORT
            if process.receive(self._limit(name)) != ["done"]:
                raise ValueError
        except Overrun:
            self._overran(name, explain)
            return False
        except (OutOfTime, Crash):
            if explain and name != IMPORT:
                result.why[name] = ("", "E   the run ended during this test")
            raise
        except (AttributeError, LookupError, TypeError, ValueError):
            self._passed.pop(group, None)
            raise Crash("it sent the grader a report of its own") from None
        return True

    def _expect(self, process: Process, kind: str, group: str, name: str) -> list[Any]:
        event, seconds, covered, *details = process.receive(self._limit(name))
        if event != kind:
            raise ValueError
        if self.explain_all:
            self._result.seconds[name] = max(seconds, self._result.seconds.get(name, 0.0))
        if self.trace:
            units, shared = covered
            self._result.imported.update(shared, units if name == IMPORT else ())
            for unit in units if name != IMPORT else ():
                self._covered[unit][group].add(name)
        return details

    def _judge_test(self, name: str, outcome: Mapping[str, Any]) -> Why | None:
        if "why" in outcome:
            return _as_why(outcome["why"])
        if outcome["finished"] is not True:
            if self.record and name not in self.record.unfinished:
                return ("", f"E   {LIAR if outcome.get('liar') else UNFINISHED}")
            self._result.unfinished.add(name)
        return None

    def _judge_probe(self, name: str, answer: Mapping[str, Any]) -> Why | None:
        if self.explain_all:
            self._result.answers[name] = {k: v for k, v in answer.items() if k != "bases"}
        if "unfit" in answer:
            return ("", f"E   it returns {answer['unfit']}")
        if self.record and not matches(self.record.answers.get(name, {}), answer):
            return ("", "E   its answer is not the reference's")
        return None

    def _overran(self, name: str, explain: bool) -> None:
        self._retire()
        self._result.status = "timeout"
        self._overruns += 1
        if name == IMPORT:
            raise _Stop("importing the code used up its CPU time")
        if explain:
            self._result.why[name] = ("", "E   timeout: the test used up its CPU time")
        if self._overruns >= limits.MAX_OVERRUNS:
            raise _Stop(f"{limits.MAX_OVERRUNS} checks used up their CPU time")


def _as_why(value: Any) -> Why:
    head, rest = value
    return str(head), str(rest)


def _as_checks(groups: Mapping[str, set[str]]) -> Checks:
    return Checks(**{group: frozenset(names) for group, names in groups.items()})
