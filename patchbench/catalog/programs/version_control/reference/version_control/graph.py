"""Walks over the commit graph."""

import heapq
from collections import Counter


def _parents(store, oid, first_parent):
    parents = store.commit(oid).parents
    return parents[:1] if first_parent else parents


def ancestors(store, tips, first_parent=False):
    """The tips and all the commits behind them, as a set."""
    found = set()
    waiting = list(tips)
    while waiting:
        oid = waiting.pop()
        if oid not in found:
            found.add(oid)
            waiting.extend(_parents(store, oid, first_parent))
    return found


def reaches(store, tip, oid):
    return oid in ancestors(store, [tip])


class _Frontier:
    """Commits that are ready to be listed: newest first, then first come."""

    def __init__(self, store):
        self.store = store
        self.heap = []
        self.arrivals = 0

    def push(self, oid):
        self.arrivals += 1
        heapq.heappush(self.heap, (-self.store.commit(oid).committer.time, self.arrivals, oid))

    def pop(self):
        return heapq.heappop(self.heap)[2]


def walk(store, include, exclude=(), first_parent=False):
    """List the commits behind `include` but not `exclude`, children before parents."""
    chosen = ancestors(store, include, first_parent) - ancestors(store, exclude)
    children = Counter(parent for oid in chosen for parent in _parents(store, oid, first_parent))
    frontier = _Frontier(store)
    for oid in dict.fromkeys(include):
        if oid in chosen and not children[oid]:
            frontier.push(oid)
    order = []
    while frontier.heap:
        oid = frontier.pop()
        order.append(oid)
        for parent in _parents(store, oid, first_parent):
            children[parent] -= 1
            if parent in chosen and not children[parent]:
                frontier.push(parent)
    return order


def best_common(store, ours, theirs):
    """The common ancestors of two groups of tips that no other one descends from."""
    common = ancestors(store, ours) & ancestors(store, theirs)
    covered = {parent for oid in common for parent in store.commit(oid).parents}
    return [oid for oid in walk(store, ours) if oid in common and oid not in covered]


def divergence(store, ours, theirs):
    """How many commits each of two tips has that the other lacks."""
    left, right = ancestors(store, [ours]), ancestors(store, [theirs])
    return len(left - right), len(right - left)


def descendants(store, order, roots):
    """The commits of a children-first list that descend from one of the roots."""
    reached = set(roots)
    for oid in reversed(order):
        if reached.intersection(store.commit(oid).parents):
            reached.add(oid)
    return [oid for oid in order if oid in reached]
