"""Plants bugs in a recorded project, and keeps those that make sound tasks."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, TypeVar
from weakref import WeakSet

from patchbench.building.recording import build_task
from patchbench.errors import UnsoundTaskError
from patchbench.forge.bugs import symptoms
from patchbench.forge.bugs.mutations import Mutation, find_mutations, plant, shuffled
from patchbench.forge.bugs.proposals import Proposal, propose
from patchbench.forge.bugs.screening import Screener, unsound
from patchbench.forge.journal import Journal
from patchbench.forge.newer_syntax import parse
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Entry, Project, ReferenceRecord, Task, digest

Item = TypeVar("Item")
Result = TypeVar("Result")
Verified = tuple[Task | None, dict[str, Any]]  # a new task, and what the journal says of it

SEVERAL = "several bugs"
TRAITS = (SEVERAL, "bugs in several files", "a place that no failure names", "a failing probe")

# A bug is confirmed on every visible test, unless the suite takes longer than this.
_WHOLE_SUITE_SECONDS = 7


@dataclass(frozen=True)
class TargetProject:
    """A project to plant bugs in, and what all its tasks have in common."""

    program: str
    project: Project
    record: ReferenceRecord
    split_of: Callable[[Mutation], str]
    category: str = "general"
    origin: Mapping[str, Any] = field(default_factory=dict)
    slow: frozenset[str] = frozenset()  # tests


@dataclass
class Tally:
    """What was kept, and why the rest was dropped."""

    tried: int = 0
    kept: Counter[str] = field(default_factory=Counter)  # by difficulty
    splits: Counter[str] = field(default_factory=Counter)
    traits: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.tried += other.tried
        self.kept += other.kept
        self.splits += other.splits
        self.traits += other.traits
        self.dropped += other.dropped


class BugPlanter:
    """Runs go in parallel but are taken in order, so the seed alone decides the tasks."""

    def __init__(
        self,
        grader: Grader,
        target: TargetProject,
        seed: int,
        journal: Journal,
        exists: Callable[[str], bool] = lambda _: False,
    ) -> None:
        """`exists` says whether the task with an id is already stored."""
        self._grader, self._target, self._seed = grader, target, seed
        self._journal, self._exists = journal, exists
        self._pool = ThreadPoolExecutor(grader.client_share)
        self._futures: WeakSet[Future[Any]] = WeakSet()
        self._screener = Screener(grader, target.project, target.record, target.slow)
        self.tally = Tally()

    def tasks(self) -> Generator[Task | None, None, None]:
        """Yield each task that is kept, or None for one that is already stored.

        Lone bugs wait their turn, so that at any count a third of the tasks have several bugs. When
        those run out, a third still have several or a place that no failure names.
        """
        lone: deque[Verified] = deque()
        kept, traits = self.tally.kept, self.tally.traits
        try:
            for task, facts in self._verified():
                if SEVERAL in facts["traits"]:
                    yield self._keep(task, facts)
                else:
                    lone.append((task, facts))
                while lone and 3 * traits[SEVERAL] > kept.total():
                    yield self._keep(*lone.popleft())
        finally:
            self._stop()
        for task, facts in sorted(lone, key=lambda pair: pair[1]["difficulty"] == "easy"):
            room = 3 * (kept.total() - kept["easy"]) > kept.total()
            if room or not kept or facts["difficulty"] != "easy":
                yield self._keep(task, facts)
            else:
                self.tally.dropped["too many tasks would be easy"] += 1

    def _stop(self) -> None:
        """End the runs that were started ahead, and are not needed."""
        self._pool.shutdown(wait=False, cancel_futures=True)
        while running := [future for future in self._futures if not future.done()]:
            self._grader.abandon(None)
            wait(running, timeout=0.05)

    def _verified(self) -> Iterator[Verified]:
        proposals = propose(self._caught(), self._target.split_of, self._seed)
        ids = set()
        for proposal, (task, facts) in self._in_order(self._verify, proposals, ahead=1):
            self._journal.put(_key(proposal), facts)
            if "dropped" in facts or facts["id"] in ids:
                self.tally.dropped[facts.get("dropped", "the same as another task")] += 1
            else:
                ids.add(facts["id"])
                yield task, facts

    def _keep(self, task: Task | None, facts: Mapping[str, Any]) -> Task | None:
        self.tally.kept[facts["difficulty"]] += 1
        self.tally.splits[facts["split"]] += 1
        self.tally.traits.update(facts["traits"])
        return task

    def _in_order(
        self, work: Callable[[Item], Result], items: Iterable[Item], ahead: int
    ) -> Iterator[tuple[Item, Result]]:
        """A lazy parallel map, with `ahead` items under way for each worker."""
        pending: deque[tuple[Item, Future[Result]]] = deque()
        for item in items:
            pending.append((item, self._pool.submit(work, item)))
            self._futures.add(pending[-1][1])
            while pending and (pending[0][1].done() or len(pending) > ahead * self._grader.workers):
                item, future = pending.popleft()
                yield item, future.result()
        for item, future in pending:
            yield item, future.result()

    def _caught(self) -> Iterator[Mutation]:
        """The mutations that both a visible test and a hidden check catch."""
        reference = self._target.project.reference
        mutations = [m for path in sorted(reference) for m in find_mutations(path, reference[path])]
        mutations = shuffled(mutations, self._seed)
        if self._target.project.lock:
            mutations.sort(key=self._screener.cost)
        seen, ahead = set(), 1 if self._target.project.lock else 4
        for mutation, result in self._in_order(self._screen, mutations, ahead):
            self.tally.tried += 1
            self._journal.put(mutation.key, result)
            likeness = (mutation.place, mutation.line, result.get("failing"))
            if "dropped" in result or likeness in seen:
                self.tally.dropped[result.get("dropped", "fails like another on its line")] += 1
            else:
                seen.add(likeness)
                yield mutation

    def _screen(self, mutation: Mutation) -> dict[str, str]:
        return dict(self._journal.get(mutation.key) or self._screener.screen(mutation))

    def _verify(self, proposal: Proposal) -> Verified:
        known = self._journal.get(_key(proposal))
        if known and ("dropped" in known or self._exists(known["id"])):
            return None, known
        target = self._target
        bug = plant(target.project.reference, proposal)
        if not all(map(parse, bug.values())):
            return None, {"dropped": "does not compile"}
        # Of all the sources, which the agent has anyway, so that the id adds nothing to them.
        name = f"{target.program}-{digest({**target.project.reference, **bug})[:10]}"
        entry = Entry(name, target.split_of(proposal[0]), category=target.category)
        try:
            task = build_task(self._grader, entry, "", target.project, target.record, bug, runs=1)
        except UnsoundTaskError:
            return None, {"dropped": "its bugs cancel out"}
        if task.baseline.status != "graded":
            return None, {"dropped": "loops or crashes"}
        if problem := unsound(task.baseline.failing) or self._differs(task):
            return None, problem
        return self._finish(task, proposal)

    def _differs(self, task: Task) -> dict[str, str] | None:
        """Run the bug again, at other addresses, and on every visible test if that is quick.

        Coverage misses a test that fails through a cache or other state that an earlier one left.
        """
        failing = task.baseline.failing
        quick = task.record.seconds <= _WHOLE_SUITE_SECONDS
        plan = replace(failing, visible=task.record.checks.visible) if quick else failing
        run = self._grader.run(
            task.project, task.sources, plan, record=task.record, other_addresses=True
        )
        # Such a test passes under plain pytest, as when the bug makes `__eq__` always true.
        if any(failure.kind == "guard" for failure in run.failures.values()):
            return {"dropped": "trips a guard against cheating"}
        if run.status == "graded" and plan - run.passed == failing:
            said = {(failure.summary, failure.cause) for failure in run.failures.values()}
            same = all((shown.summary, shown.cause) in said for shown in task.baseline.failures)
            return None if same else {"dropped": "its failure text does not repeat"}
        return {"dropped": "results do not repeat, or depend on which tests run"}

    def _finish(self, task: Task, proposal: Proposal) -> tuple[Task, dict[str, Any]]:
        baseline, target = task.baseline, self._target
        named = all(symptoms.is_named(mutation.function, baseline) for mutation in proposal)
        level = symptoms.difficulty(len(proposal), named)
        entry = replace(
            task.entry, difficulty=level, max_steps=symptoms.STEPS[level], program=target.program
        )
        mutations = [{"kind": m.kind, "function": m.place, "line": m.line} for m in proposal]
        origin = {"seed": self._seed, "bugs": len(proposal), "place_named": named}
        has = (len(proposal) > 1, len(task.bug) > 1, not named, bool(baseline.failing.probes))
        facts = {"id": entry.id, "split": entry.split, "difficulty": level}
        return replace(
            task,
            entry=entry,
            report=symptoms.describe(baseline, proposal),
            origin={**target.origin, **origin, "mutations": mutations},
        ), {**facts, "traits": list(compress(TRAITS, has))}


def _key(proposal: Proposal) -> str:
    return "task " + " ".join(mutation.key for mutation in proposal)
