"""Counting, pruning and packing the object store."""

from . import graph
from .dates import parse_time
from .revisions import all_tips
from .store import delta_size


def count_objects(repo):
    """Count the stored "commits", "trees", "blobs" and "tags"."""
    kinds = list(repo.store.kinds.values())
    return {f"{kind}s": kinds.count(kind) for kind in ("commit", "tree", "blob", "tag")}


def storage(repo):
    """Report how file contents are kept: "deltas", the longest "chain" and the "size"."""
    store = repo.store
    whole = sum(len(text) for oid, text in store.whole.items() if store.kinds[oid] == "blob")
    return {
        "deltas": len(store.deltas),
        "chain": max((store.depth(oid) for oid in store.deltas), default=0),
        "size": whole + sum(delta_size(steps) for _, steps in store.deltas.values()),
    }


def _live_roots(repo):
    roots = repo.refs.tips() + list(repo.index.values())
    for holder in (*repo.saved, *repo.holders, repo.pending, repo.search):
        if holder is not None:
            roots.extend(holder.roots())
    return roots


def _logged_roots(repo):
    return [entry.commit for entries in repo.refs.logs.values() for entry in entries]


def lost_commits(repo):
    """List the last commits of the lines of work that only reflogs, or nothing, keep."""
    store = repo.store
    lost = set(store.commits_starting("")) - store.closure(_live_roots(repo))
    covered = {parent for oid in lost for parent in store.commit(oid).parents}
    commits = [store.commit(oid) for oid in sorted(lost - covered)]
    return sorted(commits, key=lambda commit: (-commit.committer.time, commit.message))


def _pack(repo):
    store = repo.store
    limit = repo.config.get("gc.depth")
    newer = {}
    seen = set()
    for commit in graph.walk(store, all_tips(repo)):
        for path, oid in sorted(store.snapshot(commit).items()):
            if oid not in seen and path in newer and store.depth(newer[path]) < limit:
                store.compress(oid, newer[path])
            seen.add(oid)
            newer[path] = oid


def gc(repo, expire=None):
    """Expire old reflog entries, delete unreachable objects and pack the rest.

    `expire` is the time before which entries go; by default `gc.expire` seconds ago.
    Returns the counts of what was deleted, in the form of `count_objects`.
    """
    if expire is None:
        cutoff = repo.time - repo.config.get("gc.expire")
    else:
        cutoff = parse_time(expire, repo.time)
    before = count_objects(repo)
    repo.refs.expire(cutoff)
    repo.store.retain(repo.store.closure(_live_roots(repo) + _logged_roots(repo)))
    if repo.refs.original not in repo.store:
        repo.refs.original = None
    _pack(repo)
    return {kind: before[kind] - count for kind, count in count_objects(repo).items()}
