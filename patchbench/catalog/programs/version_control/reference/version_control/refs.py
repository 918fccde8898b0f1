"""Named pointers to commits, HEAD, and the logs of their movements."""

import re
from typing import NamedTuple

from .errors import RefError
from .paths import is_within

BRANCHES = "heads/"
TAGS = "tags/"
REMOTES = "remotes/"


class Movement(NamedTuple):
    """One entry of a reflog: where a name came to point, why and when."""

    commit: str
    action: str
    time: int


def check_name(name):
    """Refuse a name that a revision expression could not spell."""
    if name in ("HEAD", "ORIG_HEAD") or name.startswith("-") or ".." in name:
        raise RefError(f"{name!r} cannot be used as a name")
    for part in name.split("/"):
        if not re.fullmatch(r"[\w+.-]+", part) or part.startswith(".") or part.endswith("."):
            raise RefError(f"{name!r} is not a valid name")


def short_name(full):
    return full.partition("/")[2]


class RefTable:
    """All the names of a repository. HEAD is on `branch`, or else at `detached`."""

    def __init__(self, branch):
        check_name(branch)
        self.values = {}
        self.logs = {}
        self.branch = branch
        self.detached = None
        self.original = None
        self.visited = []
        self.upstreams = {}

    @property
    def head(self):
        if self.branch is None:
            return self.detached
        return self.values.get(BRANCHES + self.branch)

    @property
    def position(self):
        return self.branch or self.detached

    def under(self, prefix):
        """The {short name: id} of one namespace, sorted by name."""
        return {
            full.removeprefix(prefix): oid
            for full, oid in sorted(self.values.items())
            if full.startswith(prefix)
        }

    def expand(self, name):
        """The full name that a short one stands for, or None."""
        for prefix in ("", TAGS, BRANCHES, REMOTES):
            if prefix + name in self.values:
                return prefix + name
        return None

    def require(self, prefix, name):
        if prefix + name not in self.values:
            raise RefError(f"{name!r} does not exist")
        return self.values[prefix + name]

    def check_available(self, prefix, name, replace=False, leaving=None):
        check_name(name)
        for other in self.under(prefix):
            if other == leaving or (replace and other == name):
                continue
            if is_within(name, other) or is_within(other, name):
                raise RefError(f"{name!r} collides with {other!r}")

    def _note(self, full, oid, action, time):
        self.logs.setdefault(full, []).append(Movement(oid, action, time))

    def update(self, full, oid, action, time):
        if self.values.get(full) == oid:
            return
        self.values[full] = oid
        self._note(full, oid, action, time)
        if self.branch is not None and full == BRANCHES + self.branch:
            self._note("HEAD", oid, action, time)

    def advance(self, oid, action, time):
        """Move the current branch, or HEAD alone when it is detached."""
        if self.branch is not None:
            self.update(BRANCHES + self.branch, oid, action, time)
        elif oid != self.detached:
            self.detached = oid
            self._note("HEAD", oid, action, time)

    def attach(self, branch, action, time):
        self.branch = branch
        self._note("HEAD", self.head, action, time)

    def detach(self, oid, action, time):
        self.branch = None
        self.detached = oid
        self._note("HEAD", oid, action, time)

    def delete(self, full):
        del self.values[full]
        self.logs.pop(full, None)

    def rename(self, old, new):
        self.values[new] = self.values.pop(old)
        self.logs[new] = self.logs.pop(old)

    def history(self, full):
        """The movements of a name, newest first."""
        return self.logs.get(full, [])[::-1]

    def expire(self, cutoff):
        """Forget movements from before the cutoff, except each name's latest."""
        for full, entries in self.logs.items():
            recent = [entry for entry in entries[:-1] if entry.time >= cutoff]
            self.logs[full] = recent + entries[-1:]

    def tips(self):
        """The ids that HEAD and the names point at."""
        found = [] if self.head is None else [self.head]
        return found + [self.values[full] for full in sorted(self.values)]
