"""Grading tests whose cases come from the program, so that a patch can change their ids.

Take `@parametrize("step", STEPS)`. If a patch renames a step, the new case stands in for the
recorded one. If it adds a case, that one must pass too. If it removes a case, or swaps it for a
copy of another, the recorded one has failed.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from patchbench.backends.interface import Cases, CheckJob, Outcomes, definition, stem
from patchbench.errors import SandboxError
from patchbench.tasks.task import ReferenceRecord
from patchbench.verdict import Checks

_GROUPS = ("visible", "hidden")
_Test = tuple[str, str]  # its group, and its id without a case


class CaseMatcher:
    """Runs jobs through `run`, and reports their outcomes under the recorded ids."""

    def __init__(self, run: Callable[[CheckJob], Outcomes]) -> None:
        self._run = run
        self._lock = threading.Lock()
        self._known: WeakKeyDictionary[ReferenceRecord, Mapping[_Test, Cases]] = WeakKeyDictionary()

    def run(self, job: CheckJob) -> Outcomes:
        outcomes, record = self._run(job), job.record
        if record is None or outcomes.stopped:
            return outcomes
        stand_ins: dict[str, dict[str, str | None]] = {group: {} for group in _GROUPS}
        for (group, test), cases in outcomes.cases.items():
            recorded: frozenset[str] = getattr(record.checks, group, frozenset())
            if group in _GROUPS and not recorded.issuperset(cases.ids):
                own = sorted(name for name in recorded if definition(name) == test)
                reference = self._reference_cases(job, record).get((group, test))
                stand_ins[group] |= _new_cases(own, reference, cases) if reference else {}
        if any(stand_ins.values()):
            self._run_new_cases(job, record, outcomes, stand_ins)
        return outcomes

    def _reference_cases(self, job: CheckJob, record: ReferenceRecord) -> Mapping[_Test, Cases]:
        """They include those that are no checks, as the reference fails or skips them."""
        with self._lock:
            known = self._known.get(record)
        if known is None:
            # Asking for a case that no test has collects them all, and runs none.
            tests = [getattr(record.checks, group) for group in _GROUPS]
            nothing = Checks(*(frozenset(f"{definition(t)}[\0]" for t in names) for names in tests))
            listing = self._run(replace(job, changes={}, checks=nothing, trace=False))
            if listing.stopped:
                raise SandboxError(f"the reference could not be collected: {listing.stopped}")
            with self._lock:
                known = self._known[record] = listing.cases
        return known

    def _run_new_cases(
        self,
        job: CheckJob,
        record: ReferenceRecord,
        outcomes: Outcomes,
        stand_ins: Mapping[str, Mapping[str, str | None]],
    ) -> None:
        pairs = [(new, old) for names in stand_ins.values() for new, old in names.items() if old]
        record = replace(
            record,
            unfinished=record.unfinished | {new for new, old in pairs if old in record.unfinished},
            cpu_limits={
                **record.cpu_limits,
                **{new: record.cpu_limits[old] for new, old in pairs if old in record.cpu_limits},
            },
        )
        checks = Checks(*(frozenset(stand_ins[group]) for group in _GROUPS))
        # `for_author` tells a skipped hidden case from a failed one. Nothing else of it is kept.
        more = self._run(replace(job, checks=checks, record=record, for_author=True, trace=False))
        if more.status != "graded":
            outcomes.status = "crashed" if more.status == "invalid_python" else more.status
        for group in _GROUPS:
            passed, asked = set(getattr(outcomes.passed, group)), getattr(outcomes.asked, group)
            # Stand-ins first, so that a failing addition is not overwritten by one.
            for new, old in sorted(stand_ins[group].items(), key=lambda pair: pair[1] is None):
                failure = more.failures.get(new)
                if new in getattr(more.passed, group):
                    passed |= {old} & asked
                    continue
                if old is None and failure and failure.kind == "skipped":
                    continue
                siblings = (name for name in passed if definition(name) == definition(new))
                if blamed := old or max(siblings, default=None):
                    passed.discard(blamed)
                    if failure and (group == "visible" or job.for_author):
                        note = f"{failure.message}\nin the case {new.removeprefix(definition(new))}"
                        outcomes.failures[blamed] = replace(failure, message=note)
            outcomes.passed = replace(outcomes.passed, **{group: frozenset(passed)})


def _new_cases(recorded: Sequence[str], reference: Cases, now: Cases) -> dict[str, str | None]:
    """The cases to run besides, each with the check that it stands in for; None if it is added."""
    # Ids that hold a position in a set can differ even between two runs of the reference.
    as_recorded = _pairs(recorded, reference.ids)
    expected = [as_recorded.get(name, name) for name in reference.ids]
    expected += sorted(set(recorded) - set(expected))
    known, checks = set(expected), set(recorded)
    pairs = _pairs(expected, now.ids)
    new = {name: pairs.get(name) for name in now.ids if name not in known}
    # A copy of another case stands in for nothing.
    renamed = [name for name, old in new.items() if old in checks]
    for name in renamed[: max(0, reference.distinct - now.distinct)]:
        new[name] = None
    return {name: old for name, old in new.items() if old is None or old in checks}


def _pairs(old: Sequence[str], new: Sequence[str]) -> dict[str, str]:
    """For new ids, the old ones that they replace: those alike but for numbering, then by order."""
    same = set(old) & set(new)
    gone = dict.fromkeys(name for name in old if name not in same)
    come = [name for name in new if name not in same]
    alike = _by_stem(reversed(gone))
    pairs = {name: alike[stem(name)].pop() for name in come if alike[stem(name)]}
    for name in pairs.values():
        del gone[name]
    return pairs | dict(zip((name for name in come if name not in pairs), gone, strict=False))


def _by_stem(names: Iterable[str]) -> defaultdict[str, list[str]]:
    alike = defaultdict(list)
    for name in names:
        alike[stem(name)].append(name)
    return alike
