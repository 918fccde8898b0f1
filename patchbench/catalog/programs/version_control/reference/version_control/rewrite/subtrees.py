"""Keeping another project's history in a folder, and taking it out again."""

from .. import graph, worktree
from ..branches import create_branch
from ..changes import changed_paths
from ..commits import signature, write_commit
from ..errors import MergeError, PathError
from ..objects import add_trailer
from ..paths import check_layout, file_path, folders_of, relative_to
from ..refs import BRANCHES
from ..revisions import head_commit, resolve
from ..support.people import trailer_values
from ..support.replay import combine
from .engine import Rewriter


def _inside(mapping, folder):
    return {
        relative_to(path, folder): value
        for path, value in mapping.items()
        if folder in folders_of(path)
    }


def _grafted(snapshot, folder, content):
    result = {path: oid for path, oid in snapshot.items() if folder not in folders_of(path)}
    result.update({f"{folder}/{path}": oid for path, oid in content.items()})
    check_layout(result)
    return result


def _imports(repo, tip, folder):
    commits = [repo.store.commit(oid) for oid in graph.walk(repo.store, [tip])]
    return [
        commit.parents[1]
        for commit in commits
        if len(commit.parents) == 2 and folder in trailer_values(commit, "Subtree")
    ]


def _join(repo, folder, content, other, verb):
    snapshot = _grafted(worktree.head_snapshot(repo), folder, content)
    worktree.transition(repo, worktree.head_snapshot(repo), snapshot)
    message = add_trailer(f"{verb} subtree {folder}", "Subtree", folder)
    return write_commit(repo, snapshot, [repo.refs.head, other], signature(repo), message, "merge")


def add_subtree(repo, folder, revision):
    """Bring another history into a new folder."""
    worktree.require_clean(repo)
    folder = file_path(folder)
    if _inside(repo.store.snapshot(head_commit(repo)), folder):
        raise PathError(f"{folder!r} already exists")
    other = resolve(repo, revision)
    return _join(repo, folder, repo.store.snapshot(other), other, "Add")


def update_subtree(repo, folder, revision):
    """Merge newer work of the other history into its folder."""
    worktree.require_clean(repo)
    store = repo.store
    folder = file_path(folder)
    imports = _imports(repo, head_commit(repo), folder)
    other = resolve(repo, revision)
    bases = graph.best_common(store, imports, [other])
    if not bases:
        raise MergeError(f"{folder!r} does not hold that history")
    if bases == [other]:
        return None
    ours = _inside(worktree.head_snapshot(repo), folder)
    content = combine(repo, store.snapshot(bases[0]), ours, store.snapshot(other))
    return _join(repo, folder, content, other, "Update")


def split_subtree(repo, folder, revision="HEAD", branch=None):
    """Make a history of its own out of a folder."""
    folder = file_path(folder)
    tip = resolve(repo, revision)
    if not _inside(repo.store.snapshot(tip), folder):
        raise PathError(f"there is no folder {folder!r}")
    if branch is not None:
        repo.refs.check_available(BRANCHES, branch)

    def narrow(draft):
        draft.files = _inside(draft.files, folder)

    oid = Rewriter(repo, [narrow]).run([tip], _imports(repo, tip, folder)).mapping[tip]
    if branch is not None:
        create_branch(repo, branch, oid)
    return oid


def subtrees(repo, revision="HEAD"):
    """List the folders that hold other histories, with their local changes."""
    store = repo.store
    tip = resolve(repo, revision)
    folders = set()
    for oid in graph.walk(store, [tip]):
        folders.update(trailer_values(store.commit(oid), "Subtree"))
    report = {}
    for folder in sorted(folders):
        content = _inside(store.snapshot(tip), folder)
        imports = _imports(repo, tip, folder)
        if content and imports:
            report[folder] = changed_paths(store.snapshot(imports[0]), content)
    return report
