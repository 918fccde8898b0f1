"""Which modules a project and a patch use, as read from their text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from unicodedata import normalize

from patchbench.backends.interface import SEEDED
from patchbench.tasks.task import Project

# Calling what these offer leaves nothing behind that is not watched anyway.
STATELESS = frozenset(
    """__future__ abc array ast base64 binascii bisect cmath collections contextlib copy dataclasses
    datetime difflib enum errno fractions functools hashlib heapq html inspect io ipaddress
    itertools json keyword math numbers operator pprint re statistics string struct textwrap types
    typing unicodedata urllib warnings weakref""".split()  # noqa: SIM905
)
# With these, code can get at a module without importing it by name, or seed `random`.
_BACK_DOORS = frozenset(
    """__builtins__ __dict__ __globals__ __import__ __loader__ __spec__ __subclasses__ breakpoint
    eval exec f_builtins f_globals globals seed setstate vars""".split()  # noqa: SIM905
)
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from[ \t]++([\w.]++)[ \t]++)?import\b[ \t]*+"
    r"(\((?:#.*+|[^)])*+|(?:\\\r?\n|[^\n;#])*+)",
    re.MULTILINE,
)
_SETS_AN_ATTRIBUTE = re.compile(r"^[ \t]*+(?:setattr\()?(\w++)[\w.]*+[ \t]*+[=,]", re.MULTILINE)
# Such as a function's `__doc__`, which is kept where no watch looks.
_SETS_A_SPECIAL = re.compile(r"__(['\"]|[ \t]*+[-+|]?=(?!=))")
_SEEDING = re.compile(rb"\b(seed|setstate)\b")


def watched_modules(project: Project, changed: Mapping[str, str]) -> frozenset[str]:
    """The modules in which its sources may leave state, with SEEDED if `random` can matter."""
    by_path = {**_of_reference(project), **{path: _stateful(t) for path, t in changed.items()}}
    return frozenset().union(*by_path.values())


def newly_used(project: Project, changed: Mapping[str, str]) -> frozenset[str] | None:
    """The stateless modules that a patch's lines name. None if they may use any other.

    A line that it removes counts too, since that may have put something back as it was.
    """
    used: set[str] = set()
    for path, text in changed.items():
        lines = set(text.split("\n")) ^ set(project.reference[path].split("\n"))
        differing = normalize("NFKC", "\n".join(lines))  # as Python reads names
        words = set(re.findall(r"\w+", differing))
        if words & _BACK_DOORS or _SETS_A_SPECIAL.search(differing):
            return None
        # After `import *`, which has no names, any word may be one of the module's.
        used.update(*(modules for modules, names in _imports(text) if names & words or not names))
    used = {name for name in used if _package(name) not in project.top_level_names}
    return frozenset(used) if STATELESS.issuperset(map(_package, used)) else None


@lru_cache(maxsize=32)
def _of_reference(project: Project) -> dict[str, set[str]]:
    files = [*project.support.items(), *project.hidden.items()]
    files += [(path, text.encode()) for path, text in project.reference.items()]
    seeds = any(_SEEDING.search(data) for path, data in files if path.endswith(".py"))
    found = {path: _stateful(text) for path, text in project.reference.items()}
    return {**found, "": {SEEDED} if seeds else set()}


def _stateful(text: str) -> set[str]:
    altered, found = set(_SETS_AN_ATTRIBUTE.findall(text)), set()
    for modules, names in _imports(text):
        found |= {name for name in modules if _package(name) not in STATELESS or names & altered}
    return found | set(map(_package, found))


def _imports(text: str) -> Iterator[tuple[set[str], set[str]]]:
    """For each absolute import, the modules that it may load and the words that it is used by."""
    for package, clauses in _IMPORT.findall(text):
        for clause in () if package.startswith(".") else re.sub("#.*", "", clauses).split(","):
            names = [name for name in re.findall(r"[\w.]+", clause) if name != "as"]
            modules = {package, *(f"{package}.{name}" for name in names)} if package else names[:1]
            if names or "*" in clause:
                yield set(modules), set(re.findall(r"\w+", " ".join(names)))


def _package(module: str) -> str:
    return module.partition(".")[0]
