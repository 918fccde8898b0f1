"""Tells what has changed among the objects that a project's code can reach.

Each object has a label from where it was first met, so that two processes can compare changes.
"""

from __future__ import annotations

import gc
import sys
import weakref
from collections.abc import Callable, Iterable, Mapping
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, NamedTuple

from . import forms, reach
from .forms import ASKED, ATOMS, FIXED, LEAF, Form, title
from .reach import CLOSE, FAR, OWN, Reach
from .sweeps import BLOCK, Block, Node

MAX_OBJECTS = 200_000
_BY_NAME = ATOMS | {id(BuiltinFunctionType)}  # where they are not the project's own


class Blind(Exception):
    """Something that the project can reach may change unseen."""


class _Opened(NamedTuple):
    parts: list[Any]
    own: bool  # whether they are the project's
    has_namespace: bool = False  # as its first part


class MemoryWatch:
    """It keeps whatever it has met alive, or a new object could be taken for an old one."""

    def __init__(self, within: Reach, roots: Mapping[str, Callable[[], list[Any]]]) -> None:
        """Watch the project's modules, and what each root gives: atoms, or objects that last."""
        self._reach = within
        self._met: dict[int, tuple[Any, Any]] = {}  # each with its label, or its holder and parts
        self._forms: dict[int, tuple[type, Form | None, int]] = {}
        self._blocks: list[Block] = []
        self._unblocked: list[Node] = []
        self._asked: list[Node] = []
        self._hot: dict[Node, None] = {}  # those that have changed before
        self._new: list[tuple[Any, list[Any]]] | None = None  # in a look, with what to tell of each
        self._ignore(within.caches())
        modules = sorted(sys.modules.items(), key=lambda each: each[0])
        places = [(name, module, within.of_module(module)) for name, module in modules]
        for name, module, place in places:
            if place == OWN:
                self._meet(name, _Opened([module], True))
        for name, read in roots.items():
            self._asked.append(node := Node(read, lambda read: read(), True))
            self._met[id(read)] = read, name
            self._meet(name, _Opened(node.parts, True))
        # These come last, so that what the project holds is met as its own.
        self._meet("everyone", _Opened(reach.everyones(), False))
        for name, module, place in places:
            if place == CLOSE:
                self._meet(name, _Opened([vars(module)], False, True))

    def add(self, module: ModuleType) -> None:
        """Watch one more of Python's own modules, and its classes."""
        classes = [each for each in vars(module).values() if issubclass(type(each), type)]
        for namespace in (vars(module), *(d for kind in classes for d in forms.members_of(kind))):
            self._meet(module.__name__, _Opened([namespace], False, True))

    def has_met(self, thing: Any) -> bool:
        return id(thing) in self._met

    def holds_open(self) -> bool:
        """Whether a file or a socket was open among them, at the last look."""
        return any(node.parts and node.parts[-1] is forms.OPEN for node in self._asked)

    def look(self, tag: str, everywhere: bool = True) -> bool:
        """Take in what has changed, and name new objects by `tag`.

        Returns:
            Whether a look at only what had changed before would have missed something.
        """
        blocks = self._changed_blocks() if everywhere else []
        nodes = [*self._asked, *(n for b in blocks for n in b.nodes)] if everywhere else self._hot
        changed = _changed(nodes)
        if any(issubclass(type(x), weakref.ref) for _, parts in changed for x in parts):
            del changed  # An entry of a weak table may be garbage that is yet to be collected.
            gc.collect(1)
            changed = _changed(nodes)
        self._new, hot = [], len(self._hot)
        labelled = [(self._label(node.thing), node, parts) for node, parts in changed]
        for label, node, parts in sorted(labelled, key=lambda each: each[0]):
            news, node.parts, self._hot[node] = node.news(parts), parts, None
            self._new.append((node.thing, news))
            self._meet(f"{tag} {label}", _Opened(news, node.own))
        for block in blocks:
            block.renew()
        return len(self._hot) > hot

    def changes(self) -> list[str]:
        """What the last look found, with a line for each object."""
        return [self._line(thing, parts) for thing, parts in self._new or ()]

    def settle(self) -> None:
        """Call this once objects have been met, before anything can change them."""
        nodes, self._unblocked = self._unblocked, []
        self._blocks += [Block(nodes[at : at + BLOCK]) for at in range(0, len(nodes), BLOCK)]

    def _changed_blocks(self) -> list[Block]:
        return [block for block in self._blocks if block.may_have_changed()]

    def _line(self, thing: Any, parts: list[Any]) -> str:
        names = [self._label(part) if id(part) in self._met else title(part) for part in parts]
        if issubclass(type(thing), (set, frozenset)):
            names.sort()
        return f"{self._label(thing)} {title(thing)}: {', '.join(names)}"

    def _label(self, thing: Any) -> str:
        """For one that was there from the start, the way to it from a root."""
        steps = []
        while type(origin := self._met[id(thing)][1]) is not str:
            holder, parts = origin
            at = next(at for at, part in enumerate(parts) if part is thing)
            if issubclass(type(holder), (set, frozenset)):
                at = 0
            steps.append(title(parts[at - 1]) if type(holder) is dict and at % 2 else str(at))
            thing = holder
        return "/".join([origin, *reversed(steps)])

    def _ignore(self, things: Iterable[Any]) -> None:
        self._met.update({id(each): (each, "a cache") for each in things if each is not None})

    def _meet(self, root: str, first: _Opened) -> None:
        """Watch those of its parts that are new, and all that they lead to."""
        met, new, pending = self._met, self._new, [(first, first)]
        met[id(first)], before = (first, root), len(met)
        for holder, (parts, own, has_namespace) in pending:
            known, origin = ATOMS if own else _BY_NAME, (holder, parts)
            namespace = parts[0] if has_namespace else None
            for thing in [each for each in parts if id(type(each)) not in known]:
                found = None if id(thing) in met else self._open(thing, own, thing is namespace)
                if found is None:
                    continue
                met[id(thing)] = thing, origin if new is None else f"{root} #{len(met) - before}"
                if new is not None:
                    new.append((thing, found.parts))
                if found.parts:
                    pending.append((thing, found))
            if len(met) > MAX_OBJECTS:
                raise Blind(f"it holds over {MAX_OBJECTS:,} objects")

    def _open(self, thing: Any, own: bool, is_namespace: bool) -> _Opened | None:
        """Start to watch one object. None is for one that is known by its title alone."""
        kind = type(thing)
        if kind is dict:
            read = self._reach.modules if thing is sys.modules else forms.items
            self._unblocked.append(node := Node(thing, read, own, is_namespace))
            return _Opened(node.parts, own)
        if kind is FunctionType:
            own = own or self._reach.of_namespace(thing.__globals__) == OWN
            return _Opened(reach.parts_of_function(thing), True, True) if own else None
        if issubclass(kind, ModuleType):
            is_own = self._reach.of_module(thing) == OWN
            return _Opened([vars(thing)], True, True) if is_own else None
        if issubclass(kind, type):
            place = self._reach.of_class(thing)
            if place == FAR or not (own or place == OWN):
                return None
            parts = [*forms.members_of(thing), *forms.bases_of(thing)[1:], kind]
            return _Opened(parts, place == OWN, True)
        return self._open_instance(thing, kind, own)

    def _open_instance(self, thing: Any, kind: type, own: bool) -> _Opened | None:
        if id(kind) not in self._forms:
            self._forms[id(kind)] = kind, forms.form_of(kind), self._reach.of_instances(kind)
        _, form, place = self._forms[id(kind)]
        own = (own or place == OWN) and not self._reach.is_library_cache(thing)
        if form is LEAF or place == FAR or not (own or (form and not reach.is_passing(kind))):
            return None
        if form is None:
            raise Blind(f"it holds a {forms.name_of(kind)}")
        if form.change == FIXED:
            return _Opened(form.parts(thing), own)
        self._ignore(reach.caches_of(thing))
        node = Node(thing, form.parts, own)
        (self._asked if form.change == ASKED else self._unblocked).append(node)
        return _Opened(node.parts, own)


def _changed(nodes: Iterable[Node]) -> list[tuple[Node, list[Any]]]:
    return [(node, parts) for node in nodes if node.differs_from(parts := node.now())]
