"""Carrying fixes to maintenance branches."""

from .. import graph
from ..errors import MergeError
from ..history import patch_key
from ..objects import add_trailer
from ..paths import glob_match
from ..policy.messages import parse_message
from ..refs import BRANCHES
from ..revisions import expand_commits, resolve
from ..support.people import trailer_values
from ..support.replay import Clash, branch_tip, move_branches, pick, plain_commits
from .changelog import surviving


def _has_change(repo, tip, commit):
    if graph.reaches(repo.store, tip, commit.id):
        return True
    key = patch_key(repo.store, commit.id)
    for other in surviving(plain_commits(repo, tip, commit.id)[::-1]):
        if commit.id in trailer_values(other, "Picked-from"):
            return True
        if patch_key(repo.store, other.id) == key:
            return True
    return False


def _is_wanted(commit, branch):
    requests = trailer_values(commit, "Backport")
    if not requests:
        return parse_message(commit.message).kind == "fix"
    globs = [glob.strip() for request in requests for glob in request.split(",")]
    return any(glob_match(glob, branch) for glob in globs)


def missing_backports(repo, branch, source="HEAD"):
    """List the commits that a maintenance branch still needs."""
    tip = branch_tip(repo, branch)
    commits = surviving(plain_commits(repo, resolve(repo, source), tip)[::-1])
    return [
        commit
        for commit in commits
        if _is_wanted(commit, branch) and not _has_change(repo, tip, commit)
    ]


def branches_with_change(repo, revision):
    """List the branches that have a commit or a copy of it."""
    commit = repo.store.commit(resolve(repo, revision))
    tips = repo.refs.under(BRANCHES)
    return [name for name, tip in tips.items() if _has_change(repo, tip, commit)]


def _carried(repo, commits, tip):
    for commit in commits:
        if not _has_change(repo, tip, commit):
            tip = pick(repo, commit, tip, add_trailer(commit.message, "Picked-from", commit.id))
    return tip


def _chosen(repo, revisions):
    commits = [repo.store.commit(oid) for oid in expand_commits(repo, revisions, True)]
    if any(len(commit.parents) > 1 for commit in commits):
        raise MergeError("a merge commit cannot be backported")
    return commits


def backport(repo, pattern, *revisions, dry_run=False):
    """Copy commits to every branch that matches a glob."""
    commits = _chosen(repo, revisions)
    report = {}
    moves = {}
    for name, tip in repo.refs.under(BRANCHES).items():
        if not glob_match(pattern, name):
            continue
        try:
            moves[name] = _carried(repo, commits, tip)
        except Clash:
            report[name] = "conflict"
        else:
            report[name] = "present" if moves[name] == tip else "picked"
    if not dry_run:
        move_branches(repo, moves, "cherry-pick")
    return report
