"""Deciding which updates a branch accepts."""

from typing import NamedTuple

from .. import graph
from ..branches import delete_branch
from ..dates import parse_time
from ..errors import PolicyError
from ..history import unapplied
from ..paths import glob_match
from ..refs import BRANCHES
from ..revisions import resolve
from ..support.people import address, trailer_values
from ..support.replay import branch_tip, move_branches


class Violation(NamedTuple):
    """A broken rule, and the commit that breaks it."""

    rule: str
    commit: str | None


class _Rule(NamedTuple):
    pattern: str
    rewrites: bool
    linear: bool
    signoff: bool
    users: list | None
    style: object
    content: object


def _signed_off(commit):
    wanted = f"<{commit.author.email.lower()}>"
    return any(value.lower().endswith(wanted) for value in trailer_values(commit, "Signed-off-by"))


def _commit_faults(repo, rule, commit):
    if len(commit.parents) > 1:
        return ["linear"] if rule.linear else []
    faults = []
    if rule.signoff and not _signed_off(commit):
        faults.append("signoff")
    if rule.style is not None:
        faults.extend(rule.style.check(commit.message))
    if rule.content is not None:
        faults.extend(finding.rule for finding in rule.content.check(repo, commit.id))
    return faults


def _update_faults(repo, rule, old, new):
    if rule.users is not None and address(repo.user) not in rule.users:
        yield "user"
    if old is not None and not rule.rewrites and not graph.reaches(repo.store, new, old):
        yield "rewrite"


class Policy:
    """Rules for the branches of a repository."""

    def __init__(self):
        self._rules = []

    def protect(
        self,
        pattern,
        *,
        rewrites=False,
        linear=False,
        signoff=False,
        users=None,
        style=None,
        content=None,
    ):
        """Add a rule for the branches that match a glob."""
        allowed = None if users is None else [email.lower() for email in users]
        self._rules.append(_Rule(pattern, rewrites, linear, signoff, allowed, style, content))
        return self

    def _matching(self, branch):
        return [rule for rule in self._rules if glob_match(rule.pattern, branch)]

    def _arrivals(self, repo, old, new):
        if old is None:
            tips = repo.refs.under(BRANCHES)
            known = [tip for name, tip in tips.items() if self._matching(name)]
        else:
            known = [old]
        return [repo.store.commit(oid) for oid in reversed(graph.walk(repo.store, [new], known))]

    def check(self, repo, branch, revision="HEAD"):
        """List what speaks against moving a branch to a revision."""
        old, new = repo.refs.values.get(BRANCHES + branch), resolve(repo, revision)
        if old == new:
            return []
        rules = self._matching(branch)
        faults = {fault for rule in rules for fault in _update_faults(repo, rule, old, new)}
        found = [Violation(fault, None) for fault in sorted(faults)]
        for commit in self._arrivals(repo, old, new):
            faults = {fault for rule in rules for fault in _commit_faults(repo, rule, commit)}
            found.extend(Violation(fault, commit.id) for fault in sorted(faults))
        return found

    def update(self, repo, branch, revision="HEAD"):
        """Move or create a branch if the rules allow it."""
        repo.refs.check_available(BRANCHES, branch, replace=True)
        violations = self.check(repo, branch, revision)
        if violations:
            raise PolicyError(violations)
        move_branches(repo, {branch: resolve(repo, revision)}, "branch")

    def delete(self, repo, branch, force=False):
        """Delete a branch if the rules allow it."""
        faults = set()
        for rule in self._matching(branch):
            faults.update(_update_faults(repo, rule, None, None))
            if not rule.rewrites:
                faults.add("delete")
        if faults:
            raise PolicyError([Violation(fault, None) for fault in sorted(faults)])
        return delete_branch(repo, branch, force)

    def stale(self, repo, before, trunk="main"):
        """List the unprotected branches that are finished or abandoned."""
        cutoff = parse_time(before, repo.time)
        base = branch_tip(repo, trunk)
        found = {}
        for name, tip in repo.refs.under(BRANCHES).items():
            if name in (trunk, repo.refs.branch) or self._matching(name):
                continue
            if not any(is_new for _, is_new in unapplied(repo.store, base, tip)):
                found[name] = "merged"
            elif repo.store.commit(tip).committer.time < cutoff:
                found[name] = "idle"
        return found
