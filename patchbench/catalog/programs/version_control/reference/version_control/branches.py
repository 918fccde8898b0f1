"""Creating, listing and switching branches, and resetting them."""

from . import graph, worktree
from .errors import FormatError, RefError
from .paths import glob_match
from .refs import BRANCHES, REMOTES
from .revisions import previous_position, resolve, upstream_ref


def _tracking_pair(full):
    remote, _, name = full.removeprefix(REMOTES).partition("/")
    return remote, name


def _start_branch(repo, name, start):
    origin = repo.refs.expand(start)
    repo.refs.update(BRANCHES + name, resolve(repo, start), "branch", repo.time)
    if origin is not None and origin.startswith(REMOTES):
        repo.refs.upstreams[name] = _tracking_pair(origin)


def create_branch(repo, name, start="HEAD", force=False):
    """Create a branch at `start`. `force` moves an existing one, but not the current one."""
    repo.refs.check_available(BRANCHES, name, replace=force)
    if name == repo.refs.branch:
        raise RefError("cannot replace the current branch")
    _start_branch(repo, name, start)


def _require_unused(repo, name):
    if repo.pending is not None and repo.pending.branch == name:
        raise RefError(f"{name!r} is in use by a {repo.pending.kind}")
    if repo.search is not None and repo.search.branch == name:
        raise RefError(f"{name!r} is in use by a bisection")


def _is_merged(repo, name, tip):
    keepers = [] if repo.refs.head is None else [repo.refs.head]
    upstream = upstream_ref(repo, name)
    if upstream is not None:
        keepers.append(repo.refs.values[upstream])
    return tip in graph.ancestors(repo.store, keepers)


def delete_branch(repo, name, force=False):
    """Delete a branch and return its last commit. `force` deletes unmerged work."""
    tip = repo.refs.require(BRANCHES, name)
    if name == repo.refs.branch:
        raise RefError("cannot delete the current branch")
    _require_unused(repo, name)
    if not force and not _is_merged(repo, name, tip):
        raise RefError(f"{name!r} is not merged")
    repo.refs.delete(BRANCHES + name)
    repo.refs.upstreams.pop(name, None)
    return tip


def rename_branch(repo, old, new):
    """Rename a branch, along with its reflog and its upstream."""
    refs = repo.refs
    refs.require(BRANCHES, old)
    refs.check_available(BRANCHES, new, leaving=old)
    _require_unused(repo, old)
    refs.rename(BRANCHES + old, BRANCHES + new)
    if old in refs.upstreams:
        refs.upstreams[new] = refs.upstreams.pop(old)
    if refs.branch == old:
        refs.branch = new
    refs.visited = [new if place == old else place for place in refs.visited]


def filter_names(repo, tips, pattern, contains, merged):
    """The names in a {name: commit} dict that pass the listing filters."""
    names = [name for name in tips if pattern is None or glob_match(pattern, name)]
    if contains is not None:
        wanted = resolve(repo, contains)
        names = [name for name in names if graph.reaches(repo.store, tips[name], wanted)]
    if merged is not None:
        behind = graph.ancestors(repo.store, [resolve(repo, merged)])
        names = [name for name in names if tips[name] in behind]
    return names


def branches(repo, pattern=None, contains=None, merged=None, remote=False):
    """List branch names, or with `remote` those of the remote-tracking branches.

    `pattern` is a glob. `contains` keeps branches that have a revision, and `merged`
    keeps those that a revision has.
    """
    tips = repo.refs.under(REMOTES if remote else BRANCHES)
    return filter_names(repo, tips, pattern, contains, merged)


def set_upstream(repo, branch, target):
    """Make a branch follow a remote-tracking branch, or nothing if `target` is None."""
    repo.refs.require(BRANCHES, branch)
    if target is None:
        repo.refs.upstreams.pop(branch, None)
    else:
        repo.refs.require(REMOTES, target)
        repo.refs.upstreams[branch] = _tracking_pair(target)


def upstream(repo, branch=None):
    """Return the "remote/branch" that a branch (by default the current one) follows."""
    pair = repo.refs.upstreams.get(branch or repo.refs.branch)
    return None if pair is None else "/".join(pair)


def check_out(repo, oid, force=False):
    """Bring the index and the files from HEAD to a commit, without moving HEAD."""
    snapshot = repo.store.snapshot(oid)
    if force:
        worktree.overwrite(repo, snapshot)
    else:
        worktree.transition(repo, worktree.head_snapshot(repo), snapshot)


def _remote_namesake(repo, name):
    found = [full for full in repo.refs.under(REMOTES) if _tracking_pair(full)[1] == name]
    if len(found) != 1:
        raise RefError(f"there is no branch {name!r}")
    return REMOTES + found[0]


def _remember_position(repo, destination):
    if repo.refs.head is not None and repo.refs.position != destination:
        repo.refs.visited.append(repo.refs.position)


def _enter(repo, name, start, force):
    if start is None:
        check_out(repo, repo.refs.values[BRANCHES + name], force)
    else:
        repo.refs.check_available(BRANCHES, name)
        check_out(repo, resolve(repo, start), force)
        _start_branch(repo, name, start)
    _remember_position(repo, name)
    repo.refs.attach(name, "switch", repo.time)


def switch(repo, name, create=False, start="HEAD", force=False):
    """Make a branch current; "-" goes back to the previous position.

    `create` makes the branch first, at `start`. `force` discards local changes.
    """
    worktree.require_idle(repo)
    if name == "-":
        name = previous_position(repo, 1)
        if name in repo.store:
            detach(repo, name, force)
            return
    if create:
        _enter(repo, name, start, force)
    elif BRANCHES + name in repo.refs.values:
        _enter(repo, name, None, force)
    else:
        _enter(repo, name, _remote_namesake(repo, name), force)


def detach(repo, revision="HEAD", force=False):
    """Check out a commit without being on any branch. `force` discards local changes."""
    worktree.require_idle(repo)
    oid = resolve(repo, revision)
    check_out(repo, oid, force)
    _remember_position(repo, oid)
    repo.refs.detach(oid, "switch", repo.time)


def reset(repo, revision="HEAD", mode="mixed"):
    """Move the current branch to a revision.

    "soft" moves only the branch, "mixed" also the index, "hard" also the files, and
    "keep" updates the files as a switch would.
    """
    if mode not in ("soft", "mixed", "hard", "keep"):
        raise FormatError(f"unknown reset mode {mode!r}")
    if repo.pending is not None or mode in ("soft", "keep"):
        worktree.require_idle(repo)
    oid = resolve(repo, revision)
    if mode == "mixed":
        repo.index = repo.store.snapshot(oid)
        repo.unmerged = {}
    elif mode != "soft":
        check_out(repo, oid, force=mode == "hard")
    repo.refs.original = repo.refs.head
    repo.refs.advance(oid, "reset", repo.time)
