"""Short scripts that use a project as its visible tests do, with what the right code shows."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from patchbench.forge.bugs.mutations import chance
from patchbench.forge.checks.probes import functions_looking_outside, unsteady_functions
from patchbench.forge.reports.disturbing import disturbed
from patchbench.forge.reports.from_calls import scripts_from_calls
from patchbench.forge.reports.from_tests import scripts_from_tests
from patchbench.forge.reports.playing import Outcome, Player
from patchbench.grading.grader import Grader
from patchbench.syntax import is_private, parse
from patchbench.tasks.task import Project

_MOST, _MOST_COLD = 1500, 600  # of each origin; fewer where each batch starts a new Python
_BATCH = 200
_MOST_CHARS = 4000
# On the right code, these mean that the script lacks something that its test had.
_LACKS = {"NameError", "ImportError", "ModuleNotFoundError", "AssertionError"}


@dataclass(frozen=True)
class Example:
    text: str
    outcomes: tuple[Outcome, ...]  # by statement, up to the first that cannot be trusted
    places: frozenset[str]  # the functions that it runs

    def to_json(self) -> list[Any]:
        return [self.text, [list(outcome) for outcome in self.outcomes], sorted(self.places)]

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> "Example":
        text, outcomes, places = stored
        return cls(text, tuple(Outcome(*outcome) for outcome in outcomes), frozenset(places))


def find_examples(grader: Grader, project: Project, tests: Collection[str]) -> list[Example]:
    """Shortest first. They come from visible tests only, so a report gives no hidden case away."""
    player, most = Player(grader, project), _MOST_COLD if project.lock else _MOST
    origins = (scripts_from_tests(project, tests), scripts_from_calls(grader, project, tests))
    scripts = chain(*(sorted(set(_texts(origin)), key=chance)[:most] for origin in origins))
    texts = _imported_as_users_do(player, project, list(scripts))
    sources = _disturbed_sources(player, project)
    untried = {p for p in unsteady_functions(project) if p.partition("::")[0] not in sources}
    unsteady, examples = untried | functions_looking_outside(project), []
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        # Once backwards, so that one whose result depends on an earlier one is found out.
        once = player.play(batch, {}, trace=True)
        again = player.play([disturbed(text) or "" for text in batch[::-1]], sources)[::-1]
        for text, first, second in zip(batch, once, again, strict=True):
            outcomes = tuple(_trusted(first.outcomes, second.outcomes))
            if outcomes and first.places and first.places.isdisjoint(unsteady):
                examples.append(Example(text, outcomes, first.places))
    return sorted(examples, key=lambda example: (len(example.text), example.text))


def _disturbed_sources(player: Player, project: Project) -> dict[str, str]:
    """Nothing if the project's Python is too old for the way in which this one writes them."""
    python = (path for path in project.reference if path.endswith(".py"))
    sources = {path: text for path in python if (text := disturbed(project.reference[path]))}
    return sources if player.play(["pass"], sources)[0].outcomes else {}


def _texts(scripts: Iterator[list[ast.stmt]]) -> Iterator[str]:
    for script in scripts:
        text = "\n".join(ast.unparse(ast.fix_missing_locations(s)) for s in script)
        if len(text) <= _MOST_CHARS and parse(text):
            yield text


def _trusted(first: Sequence[Outcome], second: Sequence[Outcome]) -> Iterator[Outcome]:
    for one, other in zip(first, second, strict=False):
        if one != other or (one.kind == "raises" and one.text in _LACKS):
            return
        yield one


def _imported_as_users_do(player: Player, project: Project, texts: Sequence[str]) -> list[str]:
    """`from a.b import f` names a file, where `from a import f` may do."""
    trees = [parse(text) or ast.Module([], []) for text in texts]
    imports = [
        node
        for tree in trees
        for node in tree.body
        if isinstance(node, ast.ImportFrom)
        and len(node.names) == 1
        and (node.module or "").partition(".")[0] in project.top_level_names
    ]
    names = list(dict.fromkeys((node.module, node.names[0].name) for node in imports))
    asking = "\n".join(["from probes import home_of", *(f"home_of{pair}" for pair in names)])
    [played] = player.play([asking], {})
    homes = dict(zip(names, played.outcomes[1:], strict=False))
    for node in imports:
        home = homes.get((node.module, node.names[0].name))
        if home and home.kind == "value" and not any(map(is_private, home.text.split("."))):
            node.module = home.text.strip("'")
    return list(dict.fromkeys(map(ast.unparse, trees)))
