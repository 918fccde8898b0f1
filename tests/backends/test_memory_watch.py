"""The watch sees a change anywhere in any nest of containers, and tells unequal changes apart."""

import copy
from collections import OrderedDict, deque
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench.backends.child.memory_watch import Blind, MemoryWatch
from patchbench.backends.child.reach import FAR, Reach


class Alone(Reach):
    def of_module(self, module):
        return FAR


def watching(thing):
    watch = MemoryWatch(Alone("/nowhere/", ()), {"root": lambda: [thing]})
    watch.settle()
    return watch


def footprint(watch):
    watch.look("test")
    watch.settle()
    return watch.changes()


def nests(inner):
    items, tables = st.lists(inner, max_size=3), st.dictionaries(st.sampled_from("abc"), inner)
    kinds = [items.map(tuple), items.map(deque), tables.map(OrderedDict)]
    return st.one_of(items, tables, *kinds, tables.map(lambda table: SimpleNamespace(**table)))


NESTS = st.recursive(st.none() | st.integers() | st.text(max_size=2), nests, max_leaves=8)


def containers(thing):
    thing = vars(thing) if isinstance(thing, SimpleNamespace) else thing
    if isinstance(thing, list | deque | dict):
        yield thing
    if isinstance(thing, list | deque | dict | tuple):
        for part in thing.values() if isinstance(thing, dict) else thing:
            yield from containers(part)


def after_adding(value, nest, place):
    nest = copy.deepcopy([nest])
    watch, found = watching(nest), list(containers(nest))
    assert footprint(watch) == []
    target = found[place % len(found)]
    target.update(new=value) if isinstance(target, dict) else target.append(value)
    changes = footprint(watch)
    assert footprint(watch) == []
    return changes


@given(NESTS, st.integers(0, 20), NESTS, NESTS)
def test_two_changes_have_one_footprint_only_if_they_are_the_same(nest, place, one, other):
    first = after_adding(copy.deepcopy(one), nest, place)
    assert first and first == after_adding(copy.deepcopy(one), nest, place)
    assert repr(one) == repr(other) or first != after_adding(other, nest, place)


def test_a_part_that_moves_to_the_next_container_shows():
    for nest, move in [
        ([[1], []], lambda nest: nest[1].append(nest[0].pop())),
        ([{"a": 1}, {}], lambda nest: nest[1].update([nest[0].popitem()])),
    ]:
        watch = watching(nest)
        move(nest)
        assert len(footprint(watch)) == 2


def test_what_a_change_adds_is_watched_from_then_on():
    watch = watching(nest := [])
    nest.append(inner := [])
    footprint(watch)
    inner.append(1)
    assert footprint(watch)


def test_no_code_of_the_objects_runs():
    def refuse(*_):
        raise AssertionError

    hooks = dict.fromkeys(["__getattribute__", "__eq__", "__repr__", "__iter__", "__len__"], refuse)
    meta = type("Meta", (type,), {"__getattribute__": refuse, "__eq__": refuse, "__hash__": refuse})
    kinds = [meta("Wary", (base,), dict(hooks)) for base in (object, list, dict, str)]
    watch = watching(nest := [kind() for kind in kinds])
    nest += [kind() for kind in kinds]
    assert len(footprint(watch)) > len(kinds)


def test_what_cannot_be_read_is_refused():
    with pytest.raises(Blind, match="memoryview"):
        watching([memoryview(bytearray(1))])
