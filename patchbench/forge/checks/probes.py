"""Derives probes by replaying the public calls of a project's tests with altered arguments."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import resources
from typing import Any

from patchbench.forge.checks.scenarios import Scenario, scenarios, variations
from patchbench.forge.discovery.tree import join
from patchbench.grading.grader import Grader
from patchbench.syntax import Function, outermost, parse, strings_in
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.verdict import Checks

_CANDIDATES = 2000
_MOST_PROBES = 600
_PER_FUNCTION = 16
_BATCH = 250
_TRIAL_SECONDS = 0.5
_RECORDER = "patchbench_recorder"

# An answer that depends on one of these may repeat today and still differ tomorrow or elsewhere.
_UNSTEADY = re.compile(
    r"\b(hash|id|time|getsizeof|getrefcount)\((?!\d|hour)|\.(now|utcnow|today|localtime)\b"
    r"|\btime\.(time|monotonic|perf_counter|process_time|sleep|strftime|gmtime)|\bmonotonic\b"
    r"|\b(random|secrets|tempfile|platform|socket|locale)\.|\b(uuid[14]|urandom|randint|shuffle)\b"
    r"|\bos\.(environ|get|path\.(abs|real|expand))|\bsys\.version|\bopen\(|^\s*global ",
    re.MULTILINE,
)
_SET = r"(frozen)?set\(.+\)"


def derive_probes(grader: Grader, project: Project) -> tuple[str, dict[str, Any]]:
    """The text of a probes.py, and the answers that its probes gave with no test run before."""
    trees = {path: tree for path, text in project.reference.items() if (tree := parse(text))}
    keywords = {text for tree in trees.values() for text in strings_in(tree) if len(text) < 40}
    # Twice, since a test may pass the time or a temporary path.
    once, twice = (set(scenarios(_record_calls(grader, project, twin))) for twin in (False, True))
    originals = sorted(once & twice)
    candidates = variations(originals, keywords)[:_CANDIDATES]
    unsteady = {
        f"{path}::{name}"
        for path, tree in trees.items()
        for name, function in outermost(tree)
        if _is_unsteady(function)
    }

    answers: dict[Scenario, Any] = {}
    reach: dict[Scenario, set[str]] = {}
    for start in range(0, len(candidates), _BATCH):
        for scenario, answer, places in _trial(grader, project, candidates[start : start + _BATCH]):
            if places and not places & unsteady:
                answers[scenario], reach[scenario] = answer, places

    # Backwards this time, so that one whose answer depends on an earlier one is found out.
    again = _trial(grader, project, _spread(reach)[::-1])
    steady = [scenario for scenario, answer, _ in again if answer == answers[scenario]][::-1]
    by_name = {_name(i): answers[scenario] for i, scenario in enumerate(steady)}
    return (_module(project, steady, "_play") if steady else ""), by_name


def _record_calls(grader: Grader, project: Project, twin: bool) -> list[Any]:
    sources = {path: _watched(text) for path, text in project.reference.items()}
    hook = f"\nfrom {_RECORDER} import pytest_runtest_logstart\n".encode()
    support = {
        **project.support,
        join(project.settings.pythonpath[0], f"{_RECORDER}.py"): _text_of("recorder.py").encode(),
        "conftest.py": project.support.get("conftest.py", b"") + hook,
    }
    probe = f"from {_RECORDER} import recorded as probe_calls\n"
    watched = replace(project, reference=sources, support=support, probes=probe)
    run = grader.run(watched, sources, other_addresses=twin)
    return list(run.answers.get("probe_calls", {}).get("value", []))


def _watched(text: str) -> str:
    """The source, with the recorder's decorators on its classes and public functions."""
    tree = parse(text)
    if tree is None:
        return text
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            node.decorator_list.insert(0, ast.Name(f"__import__({_RECORDER!r}).watch_class"))
        elif isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            node.decorator_list.append(ast.Name(f"__import__({_RECORDER!r}).watch"))
    return ast.unparse(tree)


def _is_unsteady(function: Function) -> bool:
    """Whether it reads the clock, chance, a hash or the machine, or relies on a set's order."""
    documented = ast.get_docstring(function) is not None
    code = "\n".join(map(ast.unparse, [function.args, *function.body[documented:]]))
    names = re.findall(r"(\w+) = (?:(?:frozen)?set\(|\{[^:\n]+ for )", code)
    sets = "|".join([_SET, *(rf"{name}\b" for name in names)])
    ordered = re.search(rf"\bfor [\w, ]+ in ({sets})|\b(list|tuple|join|iter)\(({sets})", code)
    return bool(ordered or _UNSTEADY.search(code))


def _trial(
    grader: Grader, project: Project, batch: Sequence[Scenario]
) -> list[tuple[Scenario, Any, set[str]]]:
    """The scenarios that give a usable answer, each with that and the functions that it runs."""
    named = {_name(i): scenario for i, scenario in enumerate(batch)}
    if not named:
        return []
    trying = replace(project, probes=_module(project, batch, "_try"))
    plan = Checks(probes=frozenset(named))
    record = ReferenceRecord(plan, {}, dict.fromkeys(named, _TRIAL_SECONDS) | {"<import>": 30.0})
    run = grader.run(trying, project.reference, plan, record=record, trace=True)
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
    parts = [_text_of("replay.py"), f"_OWN.update({project.top_level_names!r})\n"]
    for i, scenario in enumerate(chosen):
        steps = "".join(f"        {step!r},\n" for step in scenario)
        parts.append(f"def {_name(i)}():\n    return {player}(\n{steps}    )\n")
    return "\n\n".join(parts)


def _name(index: int) -> str:
    return f"probe_{index:03}"


def _text_of(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")
