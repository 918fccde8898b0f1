"""Plants bugs in a recorded project, and keeps those that make sound tasks."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from patchbench.errors import UnsoundTaskError
from patchbench.forge import symptoms
from patchbench.forge.functions import parse
from patchbench.forge.journal import Journal
from patchbench.forge.mutations import Mutation, find_mutations, plant, shuffled
from patchbench.forge.proposals import Proposal, propose
from patchbench.grading.build import UNSTABLE, build_task
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Entry, Project, Record, Task, digest
from patchbench.verdict import Checks

Item = TypeVar("Item")
Result = TypeVar("Result")

# While screening, a check this slow is taken to loop. Waiting out the real limit is too dear.
_SCREEN_SECONDS = 0.4


@dataclass(frozen=True)
class Subject:
    """A project to plant bugs in, and what all its tasks have in common."""

    program: str
    project: Project
    record: Record
    split_of: Callable[[Mutation], str]
    category: str = "general"
    origin: Mapping[str, Any] = field(default_factory=dict)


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


class Smith:
    """Runs go in parallel but are taken in order, so the seed alone decides the tasks."""

    def __init__(
        self,
        grader: Grader,
        subject: Subject,
        seed: int,
        journal: Journal,
        exists: Callable[[str], bool] = lambda _: False,
    ) -> None:
        """`exists` says whether the task with an id is already stored."""
        self._grader, self._subject, self._seed = grader, subject, seed
        self._journal, self._exists = journal, exists
        self._pool = ThreadPoolExecutor(grader.client_share)
        checks = subject.record.checks
        quick = dict.fromkeys(checks.visible | checks.hidden | checks.probes, _SCREEN_SECONDS)
        self._impatient = replace(subject.record, cpu_limits={**quick, **subject.record.cpu_limits})
        self.tally = Tally()

    def tasks(self) -> Iterator[Task | None]:
        """Yield each task that is kept, or None for one that is already stored.

        Easy tasks wait their turn, so that at any count a third or more are not easy.
        """
        proposals = propose(self._caught(), self._subject.split_of, self._seed)
        easy: deque[tuple[Task | None, dict[str, Any]]] = deque()
        kept, ids = self.tally.kept, set()
        try:
            for proposal, (task, facts) in self._in_order(self._verify, proposals, ahead=1):
                self._journal.put(_key(proposal), facts)
                if "dropped" in facts or facts["id"] in ids:
                    self.tally.dropped[facts.get("dropped", "the same as another task")] += 1
                    continue
                ids.add(facts["id"])
                if facts["difficulty"] == "easy":
                    easy.append((task, facts))
                else:
                    yield self._keep(task, facts)
                while easy and 3 * (kept["easy"] + 1) <= 2 * (kept.total() + 1):
                    yield self._keep(*easy.popleft())
            if easy and not kept:
                yield self._keep(*easy.popleft())
            self.tally.dropped.update(["too many tasks would be easy"] * len(easy))
        finally:
            self._pool.shutdown(wait=False, cancel_futures=True)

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
            if len(pending) > ahead * self._grader.workers:
                item, future = pending.popleft()
                yield item, future.result()
        for item, future in pending:
            yield item, future.result()

    def _caught(self) -> Iterator[Mutation]:
        """The mutations that both a visible test and a hidden check catch."""
        reference = self._subject.project.reference
        mutations = [m for path in sorted(reference) for m in find_mutations(path, reference[path])]
        seen = set()
        for mutation, result in self._in_order(self._screen, shuffled(mutations, self._seed), 4):
            self.tally.tried += 1
            self._journal.put(mutation.key, result)
            likeness = (mutation.place, mutation.line, result.get("failing"))
            if "dropped" in result or likeness in seen:
                self.tally.dropped[result.get("dropped", "fails like another on its line")] += 1
            else:
                seen.add(likeness)
                yield mutation

    def _screen(self, mutation: Mutation) -> dict[str, str]:
        if known := self._journal.get(mutation.key):
            return dict(known)
        project, record = self._subject.project, self._subject.record
        plan = record.checks if record.coverage is None else record.coverage.get(mutation.place)
        if not plan or not plan.visible:
            return {"dropped": "no visible test runs its function"}
        if not plan.hidden and not plan.probes:
            return {"dropped": "no hidden check runs its function"}
        bug = plant(project.reference, [mutation])
        if parse(bug[mutation.path]) is None:
            return {"dropped": "does not compile"}
        sources = {**project.reference, **bug}
        # Hidden tests cost a second process, and are needed only if no probe fails.
        first, failing = replace(plan, hidden=frozenset()), Checks()
        for checks in (first, plan - first):
            run = self._grader.run(project, sources, checks, record=self._impatient)
            failing |= checks - run.passed
            if run.status != "graded":
                return {"dropped": "loops or crashes"}
            if checks.visible - run.found.visible:
                return {"dropped": "breaks the collection of tests"}
            if re.search(r"E   (NameError|UnboundLocalError|MemoryError)", str(run.failures)):
                return {"dropped": "leaves a name undefined or exhausts memory"}
            if not failing.visible or failing.probes or not plan.hidden:
                break
        names = map(sorted, (failing.visible, failing.hidden, failing.probes))
        return _unsound(failing) or {"failing": digest(*names)[:12]}

    def _verify(self, proposal: Proposal) -> tuple[Task | None, dict[str, Any]]:
        known = self._journal.get(_key(proposal))
        if known and ("dropped" in known or self._exists(known["id"])):
            return None, known
        subject = self._subject
        bug = plant(subject.project.reference, proposal)
        if not all(map(parse, bug.values())):
            return None, {"dropped": "does not compile"}
        # Of all the sources, which the agent has anyway, so that the id adds nothing to them.
        name = f"{subject.program}-{digest({**subject.project.reference, **bug})[:10]}"
        entry = Entry(name, subject.split_of(proposal[0]), category=subject.category)
        try:
            task = build_task(self._grader, entry, "", subject.project, subject.record, bug, runs=2)
        except UnsoundTaskError as error:
            varies = UNSTABLE in str(error)
            return None, {"dropped": "results do not repeat" if varies else "its bugs cancel out"}
        if task.baseline.status != "graded":
            return None, {"dropped": "loops or crashes"}
        if problem := _unsound(task.baseline.failing):
            return None, problem
        return self._finish(task, proposal)

    def _finish(self, task: Task, proposal: Proposal) -> tuple[Task, dict[str, Any]]:
        baseline, subject = task.baseline, self._subject
        named = all(symptoms.is_named(mutation, baseline) for mutation in proposal)
        level = symptoms.difficulty(len(proposal), named)
        entry = replace(
            task.entry, difficulty=level, max_steps=symptoms.STEPS[level], program=subject.program
        )
        mutations = [{"kind": m.kind, "function": m.place, "line": m.line} for m in proposal]
        origin = {"seed": self._seed, "bugs": len(proposal), "place_named": named}
        traits = {
            "several bugs": len(proposal) > 1,
            "bugs in several files": len(task.bug) > 1,
            "a place that no failure names": not named,
            "a failing probe": bool(baseline.failing.probes),
        }
        facts = {"id": entry.id, "split": entry.split, "difficulty": level}
        return replace(
            task,
            entry=entry,
            report=symptoms.describe(baseline, proposal),
            origin={**subject.origin, **origin, "mutations": mutations},
        ), {**facts, "traits": [trait for trait, has in traits.items() if has]}


def _unsound(failing: Checks) -> dict[str, str] | None:
    if not failing.visible:
        return {"dropped": "no visible test fails"}
    return None if failing.hidden or failing.probes else {"dropped": "no hidden check fails"}


def _key(proposal: Proposal) -> str:
    return "task " + " ".join(mutation.key for mutation in proposal)
