"""Exchanging commits with other in-memory repositories."""

from . import graph, worktree
from .errors import RefError, RemoteError
from .merging import merge
from .rebasing import rebase
from .refs import BRANCHES, REMOTES, TAGS, check_name
from .revisions import resolve


def add_remote(repo, name, other):
    """Register another repository under a name."""
    check_name(name)
    if "/" in name or name in repo.peers:
        raise RemoteError(f"{name!r} cannot name a new remote")
    repo.peers[name] = other


def _peer(repo, name):
    if name not in repo.peers:
        raise RemoteError(f"there is no remote {name!r}")
    return repo.peers[name]


def remove_remote(repo, name):
    """Forget a remote, its remote-tracking branches and the upstreams on it."""
    _peer(repo, name)
    del repo.peers[name]
    prefix = f"{REMOTES}{name}/"
    for branch in repo.refs.under(prefix):
        repo.refs.delete(prefix + branch)
    repo.refs.upstreams = {
        branch: pair for branch, pair in repo.refs.upstreams.items() if pair[0] != name
    }


def remotes(repo):
    """List the names of the remotes."""
    return sorted(repo.peers)


def _movement(store, old, new):
    if old is None:
        return "new"
    if old == new:
        return "up-to-date"
    return "fast-forward" if graph.reaches(store, new, old) else "forced"


def track(repo, remote, tips):
    """Point remote-tracking branches at new tips, and report those that moved."""
    report = {}
    for name, oid in tips.items():
        full = f"{REMOTES}{remote}/{name}"
        kind = _movement(repo.store, repo.refs.values.get(full), oid)
        if kind != "up-to-date":
            repo.refs.update(full, oid, "fetch", repo.time)
            report[f"{remote}/{name}"] = kind
    return report


def adopt_tags(repo, source, offered):
    """Copy the tags that are missing here and whose commits are present."""
    report = {}
    for name, oid in offered.items():
        if TAGS + name not in repo.refs.values and source.peel(oid) in repo.store:
            repo.store.copy_from(source, [oid])
            repo.refs.values[TAGS + name] = oid
            report[name] = "tag"
    return report


def _prune(repo, remote, alive):
    prefix = f"{REMOTES}{remote}/"
    report = {}
    for name in repo.refs.under(prefix):
        if name not in alive:
            repo.refs.delete(prefix + name)
            report[f"{remote}/{name}"] = "pruned"
    return report


def fetch(repo, remote="origin", branch=None, *, prune=False, tags=True):
    """Copy a remote's branches, or just `branch`, and return {name: what happened}.

    `prune` drops remote-tracking branches that the remote no longer has, and
    `tags=False` leaves its tags out.
    """
    other = _peer(repo, remote)
    offered = other.refs.under(BRANCHES)
    if branch is not None and branch not in offered:
        raise RemoteError(f"{remote} has no branch {branch!r}")
    tips = offered if branch is None else {branch: offered[branch]}
    repo.store.copy_from(other.store, tips.values())
    report = track(repo, remote, tips)
    if prune:
        report.update(_prune(repo, remote, offered))
    if tags:
        report.update(adopt_tags(repo, other.store, other.refs.under(TAGS)))
    return report


def _check_rewrite(repo, other, tracking, current, force):
    if not force or not other.config.get("receive.rewrites"):
        raise RemoteError("the push is not a fast-forward")
    if force == "lease" and repo.refs.values.get(tracking) != current:
        raise RemoteError("the remote branch has moved since the last fetch")


def _check_unused(other, name):
    if not other.bare and other.refs.branch == name:
        raise RemoteError(f"{name!r} is checked out in the remote")


def _push_target(repo, remote, branch, to):
    followed_remote, followed = repo.refs.upstreams.get(branch, ("origin", branch))
    remote = remote or followed_remote
    return remote, to or (followed if remote == followed_remote else branch)


def push(repo, remote=None, branch=None, *, to=None, force=False, set_upstream=False):
    """Send a branch (by default the current one) and say how the remote's branch moved.

    `to` names the branch there. `force` is True to overwrite it, or "lease" to do so only
    if it is where it was last seen. `set_upstream` makes the branch follow it.
    """
    branch = branch or repo.refs.branch
    if branch is None:
        raise RefError("HEAD is not on a branch")
    tip = repo.refs.require(BRANCHES, branch)
    remote, name = _push_target(repo, remote, branch, to)
    other = _peer(repo, remote)
    other.refs.check_available(BRANCHES, name, replace=True)
    tracking = f"{REMOTES}{remote}/{name}"
    current = other.refs.values.get(BRANCHES + name)
    kind = _movement(repo.store, current, tip)
    if kind != "up-to-date":
        _check_unused(other, name)
    if kind == "forced":
        _check_rewrite(repo, other, tracking, current, force)
    other.store.copy_from(repo.store, [tip])
    other.refs.update(BRANCHES + name, tip, "push", other.time)
    repo.refs.update(tracking, tip, "push", repo.time)
    if set_upstream:
        repo.refs.upstreams[branch] = (remote, name)
    return kind


def push_tags(repo, remote="origin"):
    """Send the tags that a remote lacks, and return their names."""
    other = _peer(repo, remote)
    ours, theirs = repo.refs.under(TAGS), other.refs.under(TAGS)
    for name, oid in ours.items():
        if theirs.get(name, oid) != oid:
            raise RemoteError(f"the remote has another tag {name!r}")
    other.store.copy_from(repo.store, ours.values())
    return list(adopt_tags(other, repo.store, ours))


def delete_remote_branch(repo, name, remote="origin"):
    """Delete a branch in a remote, and its remote-tracking branch here."""
    other = _peer(repo, remote)
    other.refs.require(BRANCHES, name)
    if name == other.refs.branch or not other.config.get("receive.rewrites"):
        raise RemoteError(f"the remote refuses to delete {name!r}")
    other.refs.delete(BRANCHES + name)
    other.refs.upstreams.pop(name, None)
    tracking = f"{REMOTES}{remote}/{name}"
    if tracking in repo.refs.values:
        repo.refs.delete(tracking)


def _fork_point(repo, tracking):
    """The latest position of a remote-tracking branch that HEAD was built on."""
    behind = graph.ancestors(repo.store, [repo.refs.head])
    for entry in repo.refs.history(tracking):
        if entry.commit in behind:
            return entry.commit
    return tracking


def _pull_by_rebase(repo, tracking):
    fork = _fork_point(repo, tracking)
    if graph.reaches(repo.store, resolve(repo, tracking), resolve(repo, fork)):
        return rebase(repo, tracking)
    return rebase(repo, fork, onto=tracking)


def pull(repo, rebase=None, ff=None):
    """Fetch the current branch's upstream and merge it, or with `rebase` rebase on it."""
    worktree.require_idle(repo)
    if repo.refs.branch not in repo.refs.upstreams:
        raise RemoteError("the current branch has no upstream")
    remote, name = repo.refs.upstreams[repo.refs.branch]
    fetch(repo, remote, name)
    tracking = f"{REMOTES}{remote}/{name}"
    if repo.config.choose("pull.rebase", rebase) and repo.refs.head is not None:
        return _pull_by_rebase(repo, tracking)
    return merge(repo, tracking, ff=ff)


def populate_clone(repo, source):
    """Fill a new repository from its source, and check out its first branch."""
    add_remote(repo, "origin", source)
    fetch(repo)
    current = repo.refs.branch
    for name, oid in source.refs.under(BRANCHES).items():
        if repo.bare or name == current:
            repo.refs.update(BRANCHES + name, oid, "clone", repo.time)
    repo.refs.upstreams[current] = ("origin", current)
    if not repo.bare:
        worktree.overwrite(repo, worktree.head_snapshot(repo))
