"""Branches that are built on one another."""

from .. import graph
from ..branches import switch
from ..errors import RefError
from ..revisions import merge_bases
from ..support.replay import (
    Clash,
    branch_tip,
    merged_snapshot,
    move_branches,
    plain_commits,
    replay,
)


class Stack:
    """A tree of branches above a trunk."""

    def __init__(self, repo, trunk="main"):
        branch_tip(repo, trunk)
        self.repo = repo
        self.trunk = trunk
        self._parents = {}
        self._bases = {}
        repo.holders.append(self)

    def roots(self):
        return list(self._bases.values())

    def _require(self, name, trunk=False):
        if name not in self._parents and not (trunk and name == self.trunk):
            raise RefError(f"{name!r} is not in the stack")

    def _children(self, name):
        return sorted(child for child, parent in self._parents.items() if parent == name)

    def _above(self, name, depth=1):
        for child in self._children(name):
            yield child, depth
            yield from self._above(child, depth + 1)

    def track(self, name, parent):
        """Take an existing branch into the stack."""
        self._require(parent, trunk=True)
        if name == self.trunk or name in self._parents:
            raise RefError(f"{name!r} is already in the stack")
        bases = merge_bases(self.repo, branch_tip(self.repo, name), branch_tip(self.repo, parent))
        if not bases:
            raise RefError(f"{name!r} shares no history with {parent!r}")
        self._parents[name] = parent
        self._bases[name] = bases[0]

    def start(self, name):
        """Begin a branch on top of the current one."""
        parent = self.repo.refs.branch
        self._require(parent, trunk=True)
        switch(self.repo, name, create=True)
        self.track(name, parent)

    def commits(self, name):
        """List the commits that are a branch's own."""
        self._require(name)
        repo = self.repo
        parent = branch_tip(repo, self._parents[name])
        return plain_commits(repo, branch_tip(repo, name), self._bases[name], parent)

    def _is_stale(self, name):
        parent = branch_tip(self.repo, self._parents[name])
        if not graph.reaches(self.repo.store, parent, self._bases[name]):
            return True
        return not graph.reaches(self.repo.store, branch_tip(self.repo, name), parent)

    def move(self, name, parent):
        """Give a branch another parent."""
        self._require(name)
        self._require(parent, trunk=True)
        if parent == name or parent in dict(self._above(name)):
            raise RefError("a branch cannot be built on itself")
        self._parents[name] = parent

    def drop(self, name):
        """Take a branch out of the stack."""
        self._require(name)
        for child in self._children(name):
            self._parents[child] = self._parents[name]
        del self._parents[name], self._bases[name]

    def restack(self):
        """Rebuild every branch on the present tip of its parent."""
        repo = self.repo
        moves, bases = {}, {}
        for name, _ in self._above(self.trunk):
            parent = self._parents[name]
            bases[name] = moves.get(parent) or branch_tip(repo, parent)
            if parent in moves or self._is_stale(name):
                tip = replay(repo, self.commits(name), bases[name])
                if tip != branch_tip(repo, name):
                    moves[name] = tip
        move_branches(repo, moves, "rebase")
        self._bases = bases
        return list(moves)

    def _has_landed(self, name, trunk):
        repo = self.repo
        tip = branch_tip(repo, name)
        if tip == self._bases[name]:
            return False
        try:
            return merged_snapshot(repo, trunk, tip) == repo.store.snapshot(trunk)
        except Clash:
            return False

    def prune(self):
        """Drop the branches whose work has reached the trunk."""
        trunk = branch_tip(self.repo, self.trunk)
        landed = [name for name, _ in self._above(self.trunk) if self._has_landed(name, trunk)]
        for name in landed:
            self.drop(name)
        return landed

    def chain(self, name):
        """List the branches from the trunk up to one of them."""
        self._require(name, trunk=True)
        names = [name]
        while names[-1] != self.trunk:
            names.append(self._parents[names[-1]])
        return names[::-1]

    def format(self):
        """Draw the stack as lines."""
        lines = [self.trunk]
        for name, depth in self._above(self.trunk):
            line = f"{'  ' * depth}{name} ({len(self.commits(name))})"
            if self._is_stale(name):
                line += " stale"
            lines.append(line + " *" if name == self.repo.refs.branch else line)
        return lines
