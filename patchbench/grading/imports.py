"""Which modules a project and a patch use, as read from their text."""

import re
import threading
from collections.abc import Mapping
from unicodedata import normalize

from cachetools import LRUCache, cached

from patchbench.backends.interface import SEEDED
from patchbench.limits import MIB
from patchbench.tasks.task import Project

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from[ \t]++([\w.]++)[ \t]++)?import\b[ \t]*+"
    r"(\((?:#.*+|[^)])*+|(?:\\\r?\n|[^\n;#])*+)",
    re.MULTILINE,
)
_REMEMBERED_CHARS = 16 * MIB
_WORD = re.compile(r"\w+")
_SEEDING = re.compile(rb"\b(seed|setstate)\b")
# Such as a function's `__doc__`, which is kept where no watch looks.
_SETS_A_SPECIAL = re.compile(r"__(['\"]|[ \t]*+[-+|]?=(?!=))")
_DOTTED = re.compile(r"[\w.]+")
# Calling what these offer changes nothing but its arguments.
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


@cached(LRUCache(_REMEMBERED_CHARS, lambda found: found[0]), lock=threading.Lock())
def _read(text: str) -> tuple[int, list[tuple[set[str], set[str]]]]:
    """Its length, and for each absolute import the modules that it may load and its names."""
    statements = []
    for found in _IMPORT.finditer(text):
        package = found[1]
        for clause in (
            re.sub("#.*", "", found[2]).split(",") if not (package or "").startswith(".") else ()
        ):
            names = [name for name in _DOTTED.findall(clause) if name != "as"]
            modules = {package, *(f"{package}.{name}" for name in names)} if package else names[:1]
            if names or "*" in clause:
                statements.append((set(modules), set(_WORD.findall(" ".join(names)))))
    return len(text), statements


def watched_modules(project: Project, changed: Mapping[str, str]) -> frozenset[str]:
    """The modules in which its sources may leave state, with SEEDED if `random` can matter."""
    texts = {**project.reference, **changed}.values()
    found = {name for text in texts for modules, _ in _read(text)[1] for name in modules}
    found |= {_package(name) for name in found}
    found |= {SEEDED} if _seeds(project) else set()
    return frozenset(name for name in found if _package(name) not in STATELESS)


def newly_used(project: Project, changed: Mapping[str, str]) -> frozenset[str] | None:
    """The stateless modules that the new lines of a patch name. None if they may use any other."""
    used: set[str] = set()
    for path, text in changed.items():
        new = "\n".join(set(text.split("\n")) - set(project.reference[path].split("\n")))
        new = normalize("NFKC", new)  # as Python reads names
        words = set(_WORD.findall(new))
        if words & _BACK_DOORS or _SETS_A_SPECIAL.search(new):
            return None
        # After `import *`, which has no names, any word may be one of the module's.
        used.update(*(modules for modules, names in _read(text)[1] if names & words or not names))
    used = {name for name in used if _package(name) not in project.top_level_names}
    return frozenset(used) if STATELESS.issuperset(map(_package, used)) else None


@cached(LRUCache(256), key=lambda project: project.fingerprint, lock=threading.Lock())
def _seeds(project: Project) -> bool:
    tests = (
        d
        for files in (project.support, project.hidden)
        for p, d in files.items()
        if p[-3:] == ".py"
    )
    return any(map(_SEEDING.search, [*tests, *map(str.encode, project.reference.values())]))


def _package(module: str) -> str:
    return module.partition(".")[0]
