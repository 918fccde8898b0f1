"""Makes a task of a proposal, or says why it is none. The quick reasons are looked for first."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

from patchbench.building.recording import build_task
from patchbench.errors import UnsoundTaskError
from patchbench.forge.bugs.fairness import Fairness
from patchbench.forge.bugs.mutations import chance
from patchbench.forge.bugs.proposals import Proposal
from patchbench.forge.bugs.screening import Caught, Screener, unsound
from patchbench.forge.bugs.target import TRAITS, TargetProject
from patchbench.forge.bugs.tidying import Tidier
from patchbench.forge.reports import symptoms
from patchbench.forge.reports.reproducing import Reproducer, Reproduction
from patchbench.grading.grader import Grader
from patchbench.tasks.leaks import withholding_the_fix
from patchbench.tasks.task import Entry, Task, digest
from patchbench.verdict import Checks, Verdict

# It is part of every id, so that no id means one task in PatchBench 0.1 and another now.
STANDARD = 2
# A bug is confirmed on every visible test, unless the suite takes longer than this.
_WHOLE_SUITE_SECONDS = 7
_TESTS_A_BUG = 8
_UNMASKED_KEPT = 0.25


@dataclass(frozen=True)
class Draft:
    """A proposal that is planted and tidied, but not yet graded."""

    proposal: Proposal
    bug: Mapping[str, str]
    masked: bool  # whether the first bug hides the others
    reproduction: Reproduction | None
    target: TargetProject

    def level(self, baseline: Verdict | None = None) -> str:
        """With no baseline, what screening showed stands in. It can only be too high."""
        named, paths = self.named(baseline), [m.path for m in self.proposal.mutations]
        unnamed = [path for path, is_named in zip(paths, named, strict=True) if not is_named]
        unseen = sum(path != paths[0] for path in unnamed) if self.masked else 0
        failing = baseline.failing.visible if baseline else self.proposal.bugs[0].likely_failing
        return symptoms.difficulty(named, unseen, self.target.reach.is_wide(failing))

    def named(self, baseline: Verdict | None) -> list[bool]:
        """For each bug, whether what the agent first sees names its function."""
        baseline = baseline or Verdict("graded", Checks(self.proposal.bugs[0].failing))
        script = self.reproduction.code if self.reproduction else ""
        return [
            bool(m.request) or symptoms.is_named(m.function, baseline, script)
            for m in self.proposal.mutations
        ]


class Verifier:
    """Its methods raise UnsoundTaskError with the reason to drop a proposal."""

    def __init__(
        self,
        grader: Grader,
        target: TargetProject,
        seed: int,
        screener: Screener,
        tidier: Tidier,
        reproducer: Reproducer,
        fairness: Fairness | None,
    ) -> None:
        """A project whose specification states all that is checked needs no `fairness`."""
        self._grader, self._target, self._seed = grader, target, seed
        self._screener, self._tidier, self._reproducer = screener, tidier, reproducer
        self._fairness = fairness

    def draft(self, proposal: Proposal) -> Draft:
        """Of a chain, it may keep only some bugs."""
        masked = self._masked(proposal) if proposal.is_chain else None
        if proposal.is_chain and not masked and chance(self._seed, proposal.key) > _UNMASKED_KEPT:
            raise UnsoundTaskError("its bugs all show at once")
        proposal = masked or proposal
        mutations = proposal.mutations
        bug = self._tidier.planted(mutations)
        if self._target.has_manual and withholding_the_fix(self._target.project, bug)[1]:
            raise UnsoundTaskError("a page of the manual holds its fix, and would be withheld")
        places = [re.findall(r"\w+", m.place.removesuffix(".py")) for m in mutations]
        secret = {words[-1] for words in places} | {m.path.split("/")[-1][:-3] for m in mutations}
        reproduction = self._reproducer.reproduce(bug, mutations[0].places, secret)
        return Draft(proposal, bug, masked is not None, reproduction, self._target)

    def _masked(self, chain: Proposal) -> Proposal | None:
        """The chain without the later bugs that show, or None if they all do.

        A bug shows if a test that it fails reads otherwise than with the first bug alone.
        """
        first, *rest = chain.bugs
        samples = (sorted(bug.failing)[:: -(-len(bug.failing) // _TESTS_A_BUG)] for bug in rest)
        tests = Checks(frozenset().union(*samples))

        def symptoms_of(*bugs: Caught) -> set[tuple[str, str]]:
            run = self._screener.run([bug.mutation for bug in bugs], tests)
            if run.status != "graded":
                raise UnsoundTaskError("loops or crashes")
            return {(name, failure.summary) for name, failure in run.failures.items()}

        alone = symptoms_of(first)
        while rest and (differing := {name for name, _ in alone ^ symptoms_of(first, *rest)}):
            rest = [bug for bug in rest if differing.isdisjoint(bug.failing)][: len(rest) - 1]
        if rest and symptoms_of(*rest) in (set(), alone):
            raise UnsoundTaskError("mending its first bug does not change the symptom")
        return Proposal((first, *rest), is_chain=True) if rest else None

    def task(self, draft: Draft) -> tuple[Task, list[str]]:
        """The task, and which of the TRAITS it has."""
        target, bugs = self._target, draft.proposal.bugs
        # Of all the sources, which the agent has anyway, so that the id adds nothing to them.
        name = (
            f"{target.program}-{digest({**target.project.reference, **draft.bug}, STANDARD)[:10]}"
        )
        split = target.split_of(bugs[0].mutation.place)
        entry = Entry(name, split, category=target.category, program=target.program)
        try:
            task = build_task(
                self._grader, entry, "", target.project, target.record, draft.bug, runs=1
            )
        except UnsoundTaskError:
            raise UnsoundTaskError("its bugs cancel out") from None
        if task.baseline.status != "graded":
            raise UnsoundTaskError("loops or crashes")
        if problem := unsound(task.baseline.failing):
            raise UnsoundTaskError(problem["dropped"])
        # A check that passes asks only for what the broken code does already.
        failing = task.baseline.failing.hidden | task.baseline.failing.probes
        judged = map(self._fairness.unfair_checks, bugs) if self._fairness else ()
        unfair = failing & frozenset().union(*judged)
        if unfair == failing:
            raise UnsoundTaskError("its hidden checks ask for what nothing states")
        self._confirm(task)
        return self._described(task.waiving(unfair), draft)

    def _confirm(self, task: Task) -> None:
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
            raise UnsoundTaskError("trips a guard against cheating")
        if run.status != "graded" or plan - run.passed != failing:
            raise UnsoundTaskError("results do not repeat, or depend on which tests run")
        said = {(failure.summary, failure.cause) for failure in run.failures.values()}
        if not all((shown.summary, shown.cause) in said for shown in task.baseline.failures):
            raise UnsoundTaskError("its failure text does not repeat")

    def _described(self, task: Task, draft: Draft) -> tuple[Task, list[str]]:
        baseline, mutations = task.baseline, draft.proposal.mutations
        report = symptoms.describe(draft.reproduction, baseline, mutations)
        named, level = all(draft.named(baseline)), draft.level(baseline)
        origin = {
            **self._target.origin,
            "seed": self._seed,
            "standard": STANDARD,
            "bugs": len(mutations),
            "chain": draft.proposal.is_chain,
            "place_named": named,
            "mutations": [{"kind": m.kind, "function": m.place, "line": m.line} for m in mutations],
        }
        entry = replace(task.entry, difficulty=level, max_steps=symptoms.STEPS[level])
        has = (len(mutations) > 1, len(task.bug) > 1, draft.masked, not named, draft.reproduction)
        traits = compress(TRAITS, (*has, baseline.failing.probes, task.waived))
        return replace(task, entry=entry, report=report, origin=origin), list(traits)
