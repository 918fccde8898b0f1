"""Modules whose functions have no bodies, and putting the bodies back.

A keeper imports a project in this form. So it holds no code that a task could ask for, and nothing
that it has worked out can depend on a body: a hollow function that is called ends the process.
"""

from __future__ import annotations

import _imp
import gc
import inspect
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any

from .compiler import ASYNC, YIELDS, digests, is_function, outline
from .project_folder import ProjectFolder

if TYPE_CHECKING:
    Route = tuple[int, ...]  # positions in `co_consts`, from a module's code inwards


def _nested(code: CodeType, route: Route = ()) -> Iterator[tuple[Route, CodeType]]:
    yield route, code
    for at, inner in enumerate(code.co_consts):
        if isinstance(inner, CodeType):
            yield from _nested(inner, (*route, at))


def _follow(code: CodeType, route: Route) -> CodeType:
    for at in route:
        code = code.co_consts[at]
    return code


def _spare(path: str, code: CodeType, kept: Collection[str], classes: str = "") -> dict[Route, str]:
    """The outermost functions that are not `kept`, each as "path::qualified.name"."""
    found: dict[Route, str] = {}
    for at, inner in enumerate(code.co_consts):
        if not isinstance(inner, CodeType):
            continue
        name = classes + inner.co_name
        if not is_function(inner):
            found.update({(at, *r): u for r, u in _spare(path, inner, kept, f"{name}.").items()})
        elif inner.co_name.isidentifier() and inner.co_name != "__annotate__":
            found.update({} if f"{path}::{name}" in kept else {(at,): f"{path}::{name}"})
    return found


@lru_cache(maxsize=None)
def _template(
    arguments: tuple[str, ...], counts: tuple[int, int, int], kind: int, free: tuple[str, ...]
) -> CodeType:
    only, positional, named = counts
    rest = list(arguments[positional + named :])
    star = [f"*{rest.pop(0)}"] if kind & inspect.CO_VARARGS else ["*"] * bool(named)
    signature = [*arguments[:only], *["/"] * bool(only), *arguments[only:positional], *star]
    signature += [*arguments[positional : positional + named], *(f"**{name}" for name in rest)]
    body = ["'doc'", "__import__('os')._exit(1)", *free, *["yield"] * bool(kind & YIELDS)]
    header = f"{'async ' if kind & ASYNC else ''}def hollow({', '.join(signature)})"
    source = f"def outer({', '.join(free)}):\n {header}: {'; '.join(body)}"
    return list(_nested(compile(source, "", "exec", dont_inherit=True)))[2][1]


def _hollow(code: CodeType) -> CodeType:
    *shape, docstring = outline(code)
    template = _template(*shape)
    names = ("co_name", "co_qualname", "co_firstlineno", "co_filename", "co_flags")
    same = {name: getattr(code, name) for name in names if hasattr(code, name)}
    return template.replace(co_consts=(docstring, *template.co_consts[1:]), **same)


def hollowed(path: str, module: CodeType, kept: Collection[str]) -> CodeType:
    spare = _spare(path, module, kept)

    def rebuilt(code: CodeType, route: Route) -> CodeType:
        if is_function(code):
            return _hollow(code) if route in spare else code
        inner = enumerate(code.co_consts)
        constants = (rebuilt(c, (*route, i)) if isinstance(c, CodeType) else c for i, c in inner)
        return code.replace(co_consts=tuple(constants))

    return rebuilt(module, ())


class Hollows:
    """The hollow modules of this process, with the functions that were made from them."""

    def __init__(
        self, folder: ProjectFolder, paths: Collection[str], kept: Collection[str]
    ) -> None:
        """Make this before the project is imported."""
        self._folder = folder
        self._modules = {path: folder.compiled(path) for path in paths}
        folder.code.update(self._modules)  # Now the import uses these very objects.
        self._spare = {path: _spare(path, code, kept) for path, code in self._modules.items()}
        self._fixed = {p: self._rest(p, digests(p, code)) for p, code in self._modules.items()}
        self._functions: defaultdict[str, list[tuple[FunctionType, Route]]] = defaultdict(list)
        self._classes: defaultdict[str, list[tuple[type, Route]]] = defaultdict(list)
        self._sets: defaultdict[str, list[tuple[set[Any], Route]]] = defaultdict(list)

    def _rest(self, path: str, digests: Mapping[str, str]) -> dict[str, str]:
        hollow = set(self._spare[path].values())
        own = ((unit, d) for unit, d in digests.items() if unit.partition("::")[0] == path)
        return {unit: "" if unit in hollow else digest for unit, digest in own}

    def find(self) -> None:
        """Call this once everything is imported."""
        places = [(p, *found) for p, module in self._modules.items() for found in _nested(module)]
        by_id = {id(code): (path, route) for path, route, code in places}
        bodies = {(p, c.co_name, c.co_firstlineno): r for p, r, c in places if not is_function(c)}
        for thing in gc.get_objects():
            if type(thing) is FunctionType and id(thing.__code__) in by_id:
                path, route = by_id[id(thing.__code__)]
                self._functions[path].append((thing, route))
            elif type(thing) is set:  # Jinja lists the frames to leave out of a traceback so.
                for path, route in (by_id[id(each)] for each in thing if id(each) in by_id):
                    self._sets[path].append((thing, route))
            elif issubclass(type(thing), type) and "__firstlineno__" in vars(thing):  # from 3.13
                file = getattr(sys.modules.get(thing.__module__), "__file__", None) or ""
                body = (self._folder.relative(file), thing.__name__, thing.__firstlineno__)
                if body in bodies:
                    self._classes[body[0]].append((thing, bodies[body]))

    def fits(self, path: str, digests: Mapping[str, str]) -> bool:
        """Whether importing a file with these digests would do just what the hollow one did."""
        return self._rest(path, digests) == self._fixed[path]

    def fill(self, changed: Collection[str]) -> None:
        """Give every function the code that the folder holds for it now."""
        for path in {*self._functions, *self._classes, *self._sets}:
            module = self._folder.compiled(path)
            _imp._fix_co_filename(module, self._folder.prefix + path)  # type: ignore[attr-defined]
            for function, route in self._functions[path]:
                function.__code__ = _follow(module, route)
            for codes, route in self._sets[path]:
                codes.discard(_follow(self._modules[path], route))
                codes.add(_follow(module, route))
            for kind, route in self._classes[path] if path in changed else ():
                type.__setattr__(kind, "__firstlineno__", _follow(module, route).co_firstlineno)
