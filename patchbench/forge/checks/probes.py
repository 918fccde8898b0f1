"""Derives probes by replaying the public calls of a project's tests with altered arguments."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

from patchbench.forge.checks import calls
from patchbench.forge.checks.scenarios import Scenario, scenarios, variations
from patchbench.forge.checks.survey import Survey
from patchbench.forge.newer_syntax import parse
from patchbench.grading.grader import Grader
from patchbench.syntax import outermost, strings_in
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.verdict import Checks

_CANDIDATES = 2000
_CANDIDATES_COLD = 500  # where each batch starts a new Python
_MOST_PROBES = 600
_PER_FUNCTION = 16
_BATCH = 250
_TRIAL_SECONDS = 0.5

# An answer that depends on one of these may repeat today and still differ tomorrow or elsewhere.
_OUTSIDE = re.compile(
    r"\btime\(\)|\b(getsizeof|getrefcount)\(|\.(utcnow|localtime)\b"
    r"|\.(now|today)\(|(?i:date|time|dt|arrow|pendulum)\.(now|today)\b"
    r"|\btime\.(time|monotonic|perf_counter|process_time|sleep|strftime|gmtime)|\bmonotonic\b"
    r"|\b(random|secrets|tempfile|platform|socket|locale)\.|\b(uuid[14]|urandom|randint|shuffle)\b"
    r"|\bos\.(environ|get|path\.(abs|real|expand))|\bsys\.version\b"
)
# A report can be tried for these, but a right patch may change them under a probe.
_INCIDENTAL = re.compile(r"\b(hash|id|open)\(|\bsys\.version|^\s*global ", re.MULTILINE)
_SET = r"(frozen)?set\(.+\)"


@dataclass(frozen=True)
class Probes:
    text: str  # of a probes.py
    answers: dict[str, Any]  # as they were with no test run before
    coverage: Mapping[str, Collection[str]]  # by function, the probes that run it


def scenarios_in(text: str) -> list[Scenario]:
    """Those that a probes.py made here plays."""
    probes = [f for name, f in outermost(parse(text) or ast.Pass()) if name.startswith("probe_")]
    played = (call for probe in probes for call in ast.walk(probe) if isinstance(call, ast.Call))
    return [tuple(str(getattr(step, "value", "")) for step in call.args) for call in played]


def derive_probes(grader: Grader, found: Survey, kept: Sequence[Scenario] = ()) -> Probes:
    """The scenarios in `kept` stay probes for as long as their answers are steady."""
    project = found.project
    trees = {path: tree for path, text in project.reference.items() if (tree := parse(text))}
    keywords = {text for tree in trees.values() for text in strings_in(tree) if len(text) < 40}
    # Twice, since a test may pass the time or a temporary path.
    record = partial(
        calls.record_calls, grader, calls.watched(project), calls.tests_to_watch(found)
    )
    with ThreadPoolExecutor(grader.workers) as pool:
        once, twice = (set(scenarios(made)) for made in list(pool.map(record, (False, True))))
    originals = sorted(once & twice)
    most = _CANDIDATES_COLD if project.lock else _CANDIDATES
    candidates = list(dict.fromkeys([*kept, *variations(originals, keywords)[:most]]))
    unsteady = unsteady_functions(project)

    answers: dict[Scenario, Any] = {}
    reach: dict[Scenario, set[str]] = {}
    # Probes need no test, and one module for all the candidates is compiled only once.
    names = {scenario: probe_name(i) for i, scenario in enumerate(candidates)}
    trying = replace(without_tests(project), probes=_module(project, candidates, "_try"))
    batches = [candidates[start : start + _BATCH] for start in range(0, len(candidates), _BATCH)]
    with ThreadPoolExecutor(grader.workers) as pool:
        trials = pool.map(
            lambda batch: _trial(grader, trying, {names[s]: s for s in batch}), batches
        )
        for scenario, answer, places in chain(*trials):
            if places and not places & unsteady:
                answers[scenario], reach[scenario] = answer, places

    chosen = list(dict.fromkeys([*filter(reach.__contains__, kept), *_spread(reach)]))
    # Backwards this time, so that one whose answer depends on an earlier one is found out.
    backwards = replace(trying, probes=_module(project, chosen[::-1], "_try"))
    again = _trial(grader, backwards, {probe_name(i): s for i, s in enumerate(reversed(chosen))})
    steady = [scenario for scenario, answer, _ in again if answer == answers[scenario]][::-1]
    by_name = {probe_name(i): answers[scenario] for i, scenario in enumerate(steady)}
    coverage = defaultdict(list)
    for i, scenario in enumerate(steady):
        for place in reach[scenario]:
            coverage[place].append(probe_name(i))
    return Probes(_module(project, steady, "_play") if steady else "", by_name, coverage)


def unsteady_functions(project: Project) -> set[str]:
    """Those that look outside the program, or rely on a hash, an address or a set's order."""
    return {place for place, code in _code_by_place(project) if _is_unsteady(code)}


def functions_looking_outside(project: Project) -> set[str]:
    """Those that read the clock, chance or the machine."""
    return {place for place, code in _code_by_place(project) if _OUTSIDE.search(code)}


def _code_by_place(project: Project) -> Iterator[tuple[str, str]]:
    for path, text in project.reference.items():
        for name, function in outermost(parse(text) or ast.Pass()):
            body = function.body[ast.get_docstring(function) is not None :]
            yield f"{path}::{name}", "\n".join(map(ast.unparse, [function.args, *body]))


def _is_unsteady(code: str) -> bool:
    names = re.findall(r"(\w+) = (?:(?:frozen)?set\(|\{[^:\n]+ for )", code)
    sets = "|".join([_SET, *(rf"{name}\b" for name in names)])
    ordered = re.search(rf"\bfor [\w, ]+ in ({sets})|\b(list|tuple|join|iter)\(({sets})", code)
    return bool(ordered or _OUTSIDE.search(code) or _INCIDENTAL.search(code))


def without_tests(project: Project) -> Project:
    tests = set(project.settings.tests)
    support = {path: data for path, data in project.support.items() if path not in tests}
    settings = replace(project.settings, tests=())
    return replace(project, support=support, settings=settings, executable=frozenset())


def _trial(
    grader: Grader, trying: Project, named: Mapping[str, Scenario]
) -> list[tuple[Scenario, Any, set[str]]]:
    """The scenarios that give a usable answer, each with that and the functions that it runs."""
    if not named:
        return []
    plan = Checks(probes=frozenset(named))
    record = ReferenceRecord(plan, {}, dict.fromkeys(named, _TRIAL_SECONDS) | {"<import>": 30.0})
    run = grader.run(trying, {}, plan, record=record, trace=True)
    return [
        (scenario, answer, {place for place, by in run.coverage.items() if name in by.probes})
        for name, scenario in named.items()
        if (answer := run.answers.get(name, {})).get("value") is not None
    ]


def _spread(reach: Mapping[Scenario, set[str]]) -> list[Scenario]:
    """Give every function one probe before any gets a second, and so on."""
    chosen: dict[Scenario, None] = {}
    served: Counter[str] = Counter()
    quota = 0
    while quota < max(_PER_FUNCTION, _MOST_PROBES // (2 * len(served) or 1)) and reach:
        quota += 1
        for scenario, places in reach.items():
            wanted = scenario not in chosen and min(served[place] for place in places) < quota
            if wanted and len(chosen) < _MOST_PROBES:
                chosen[scenario] = None
                served.update(places)
    return list(chosen)


def _module(project: Project, chosen: Iterable[Scenario], player: str) -> str:
    parts = [calls.script("replay.py"), f"_OWN.update({project.top_level_names!r})\n"]
    for i, scenario in enumerate(chosen):
        steps = "".join(f"        {step!r},\n" for step in scenario)
        parts.append(f"def {probe_name(i)}():\n    return {player}(\n{steps}    )\n")
    return "\n\n".join(parts)


def probe_name(index: int) -> str:
    return f"probe_{index:03}"
