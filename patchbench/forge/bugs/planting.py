"""Plants bugs in a recorded project, and keeps those that make sound tasks.

Each stage feeds the next: bugs are screened one by one, combined into proposals, drafted, spread
out, and graded.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cached_property
from typing import Any, NamedTuple, TypeVar
from weakref import WeakSet

from patchbench.errors import UnsoundTaskError
from patchbench.forge.bugs.codebase import Codebase
from patchbench.forge.bugs.fairness import Fairness, Rivals
from patchbench.forge.bugs.finding import blends_in, find_mutations
from patchbench.forge.bugs.long_chains import LongChains, with_leaders_early
from patchbench.forge.bugs.mutations import Mutation, shuffled
from patchbench.forge.bugs.proposals import Proposal, propose
from patchbench.forge.bugs.screening import Caught, Screener
from patchbench.forge.bugs.spread import (
    EASY,
    Caps,
    Key,
    copies_elsewhere,
    keys_of,
    shapes_of,
    spread_out,
)
from patchbench.forge.bugs.target import Tally, TargetProject
from patchbench.forge.bugs.tidying import Tidier
from patchbench.forge.bugs.verifying import STANDARD, Draft, Verifier
from patchbench.forge.journal import Journal
from patchbench.forge.reports.examples import Example, find_examples
from patchbench.forge.reports.playing import Player
from patchbench.forge.reports.reproducing import Reproducer
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Task

Item = TypeVar("Item")
Result = TypeVar("Result")
Facts = dict[str, Any]  # what the journal says of a run


class _Candidate(NamedTuple):
    """A proposal on its way. What the journal had settled has no draft and no task."""

    proposal: Proposal
    facts: Facts
    draft: Draft | None = None
    task: Task | None = None

    def keys(self) -> set[Key]:
        return keys_of(self.proposal.mutations) | (
            {EASY} & {("difficulty", self.facts.get("level"))}
        )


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
        self._codebase = Codebase(target.project)
        self._mutations = find_mutations(self._codebase)
        self._screener = Screener(grader, target.project, target.record, target.slow)
        self._tidier = Tidier(target.project.reference, self._codebase.tested_names)
        self._fairness: Fairness | None = None
        if not target.specified:
            rivals = Rivals(self._codebase, self._mutations, self._tidier)
            self._fairness = Fairness(rivals, self._screener)
        self._reproducer = Reproducer(Player(grader, target.project), self._examples())
        self._verifier = Verifier(
            grader, target, seed, self._screener, self._tidier, self._reproducer, self._fairness
        )
        self.tally = Tally()

    def tasks(self) -> Generator[Task | None, None, None]:
        """Yield each task that is kept, or None for one that is already stored."""
        caps = Caps({mutation.place for mutation in self._plantable}, self._target.only_hard)
        crowding: tuple[list[_Candidate], list[_Candidate]] = ([], [])
        try:
            # Spreading the drafts saves grading those that would not fit; spreading the tasks
            # makes the caps hold, whichever drafts were dropped.
            drafts = spread_out(self._drafted(), _Candidate.keys, caps, crowding[0])
            for kept in spread_out(self._graded(drafts), _Candidate.keys, caps, crowding[1]):
                self.tally.kept[kept.facts["level"]] += 1
                self.tally.splits[kept.facts["split"]] += 1
                self.tally.traits.update(kept.facts["traits"])
                yield kept.task
        finally:
            self._stop()
        if crowded := sum(map(len, crowding)):
            self.tally.dropped["too many tasks would be alike, or easy"] += crowded

    def _stop(self) -> None:
        """End the runs that were started ahead, and are not needed."""
        self._pool.shutdown(wait=False, cancel_futures=True)
        while running := [future for future in self._futures if not future.done()]:
            self._grader.abandon(None)
            wait(running, timeout=0.05)

    def _in_order(
        self, work: Callable[[Item], Result], items: Iterable[Item], ahead: int = 1
    ) -> Iterator[tuple[Item, Result]]:
        """A lazy parallel map, with `ahead` items under way for each worker."""
        pending: deque[tuple[Item, Future[Result]]] = deque()
        for item in items:
            pending.append((item, self._pool.submit(work, item)))
            self._futures.add(pending[-1][1])
            while pending and (
                pending[0][1].done() or len(pending) >= ahead * self._grader.workers
            ):
                item, future = pending.popleft()
                yield item, future.result()
        for item, future in pending:
            yield item, future.result()

    def _is_kept(self, key: str, facts: Facts) -> bool:
        self._journal.put(key, facts)
        if "dropped" in facts:
            self.tally.dropped[facts["dropped"]] += 1
        return "dropped" not in facts

    def _is_wanted(self, key: str, facts: Facts) -> bool:
        if not self._is_kept(key, facts):
            return False
        if unwanted := self._target.only_hard and facts["level"] != "hard":
            self.tally.dropped["is not hard"] += 1
        return not unwanted

    def _examples(self) -> list[Example]:
        target = self._target
        if (known := self._journal.get("examples")) is not None:
            return list(map(Example.from_json, known))
        examples = find_examples(
            self._grader, target.project, target.record.checks.visible - target.slow
        )
        self._journal.put("examples", [example.to_json() for example in examples])
        return examples

    @cached_property
    def _plantable(self) -> list[Mutation]:
        """In the order of trying. Those that an example can show come first."""
        target = self._target
        spared = target.spared | copies_elsewhere(
            shapes_of(target.project.reference), target.split_of
        )
        mutations = [
            mutation
            for mutation in self._mutations
            if mutation.places.isdisjoint(spared)
            and len(set(map(target.split_of, mutation.places))) == 1
            and blends_in(mutation, self._codebase)
        ]

        def turn(mutation: Mutation) -> tuple[int, bool]:
            cost = self._screener.cost(mutation) if target.project.lock else 0
            return cost, not self._reproducer.reaches(mutation.place)

        ordered = sorted(shuffled(mutations, self._seed), key=turn)
        return with_leaders_early(ordered, target) if target.only_hard else ordered

    def _caught(self) -> Iterator[Caught]:
        seen, ahead = set(), 1 if self._target.project.lock else 4
        for mutation, facts in self._in_order(self._screen, self._plantable, ahead):
            self.tally.tried += 1
            if not self._is_kept(_key("bug", mutation.key), facts):
                continue
            if (likeness := (mutation.place, mutation.line, facts["failing"])) in seen:
                self.tally.dropped["fails like another on its line"] += 1
            else:
                seen.add(likeness)
                yield self._screener.caught(mutation, facts)

    def _screen(self, mutation: Mutation) -> Facts:
        if known := self._journal.get(_key("bug", mutation.key)):
            return dict(known)
        facts = self._screener.screen(mutation)
        if "dropped" in facts:
            return facts
        try:
            self._tidier.planted([mutation])
        except UnsoundTaskError as error:
            return {"dropped": str(error)}
        if self._fairness and not self._fairness.can_judge(mutation):
            return {"dropped": "takes out more than can be checked for fairness"}
        return facts

    def _drafted(self) -> Iterator[_Candidate]:
        """One that the examples run through but do not show waits until there are no others."""
        last = []
        target, seed = self._target, self._seed
        large = target.may_be_hard
        long_chains = LongChains(target, seed) if large else None
        thrifty = large or target.project.lock is not None  # Trying a bug is slow there.
        proposals = propose(self._caught(), target.split_of, seed, thrifty, long_chains)
        if target.only_hard:
            proposals = (proposal for proposal in proposals if proposal.may_be_hard)
        for proposal, candidate in self._in_order(self._draft, proposals):
            if not self._is_wanted(_key(f"draft {self._seed}", proposal.key), candidate.facts):
                continue
            if candidate.facts["script"] or not self._reproducer.reaches(
                proposal.mutations[0].place
            ):
                yield candidate
            else:
                last.append(candidate)
        yield from last

    def _draft(self, proposal: Proposal) -> _Candidate:
        if known := self._journal.get(_key(f"draft {self._seed}", proposal.key)):
            return _Candidate(proposal.narrowed(known.get("bugs", proposal.key)), known)
        try:
            draft = self._verifier.draft(proposal)
        except UnsoundTaskError as error:
            return _Candidate(proposal, {"dropped": str(error)})
        script = draft.reproduction is not None
        facts = {"bugs": draft.proposal.key, "script": script, "level": draft.level()}
        return _Candidate(draft.proposal, facts, draft)

    def _graded(self, drafts: Iterable[_Candidate]) -> Iterator[_Candidate]:
        ids = set()
        for _, candidate in self._in_order(self._grade, drafts):
            if not self._is_wanted(_key("task", candidate.proposal.key), candidate.facts):
                continue
            if candidate.facts["id"] in ids:
                self.tally.dropped["the same as another task"] += 1
            else:
                ids.add(candidate.facts["id"])
                yield candidate

    def _grade(self, candidate: _Candidate) -> _Candidate:
        proposal = candidate.proposal
        known = self._journal.get(_key("task", proposal.key))
        if known and ("dropped" in known or self._exists(known["id"])):
            return _Candidate(proposal, known)
        try:
            task, traits = self._verifier.task(candidate.draft or self._verifier.draft(proposal))
        except UnsoundTaskError as error:
            return _Candidate(proposal, {"dropped": str(error)})
        facts = {"id": task.id, "split": task.split, "level": task.difficulty, "traits": traits}
        return _Candidate(proposal, facts, task=task)


def _key(stage: str, name: str) -> str:
    """What a run under another standard showed is not used."""
    return f"{STANDARD} {stage} {name}"
