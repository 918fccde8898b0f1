"""Building commits away from the working tree, and moving branches to them."""

from .. import graph, worktree
from ..branches import check_out
from ..commits import signature
from ..errors import MergeError
from ..refs import BRANCHES
from ..treemerge import TreeMerge, base_snapshot


class Clash(MergeError):
    """Changes conflict in a call that cannot stop for the user. `paths` lists the files."""

    def __init__(self, paths):
        self.paths = sorted(paths)
        super().__init__("conflicts in " + ", ".join(self.paths))


def branch_tip(repo, name):
    return repo.refs.require(BRANCHES, name)


def combine(repo, base, ours, theirs):
    result = TreeMerge(repo, base, ours, theirs)
    if result.conflicts:
        raise Clash(result.conflicts)
    return result.files


def make_commit(repo, snapshot, parents, message, author=None):
    committer = signature(repo)
    return repo.store.put_commit(snapshot, parents, author or committer, committer, message)


def plain_commits(repo, tip, *stops):
    commits = [repo.store.commit(oid) for oid in graph.walk(repo.store, [tip], stops)]
    return [commit for commit in reversed(commits) if len(commit.parents) < 2]


def fork_point(repo, ours, theirs):
    bases = graph.best_common(repo.store, [ours], [theirs])
    if not bases:
        raise MergeError("the histories are unrelated")
    return base_snapshot(repo, bases)


def merged_snapshot(repo, ours, theirs):
    store = repo.store
    base = fork_point(repo, ours, theirs)
    return combine(repo, base, store.snapshot(ours), store.snapshot(theirs))


def pick(repo, commit, onto, message=None):
    store = repo.store
    if message is None and commit.parents == (onto,):
        return commit.id
    current = store.snapshot(onto)
    snapshot = combine(repo, store.parent_snapshot(commit.id), current, store.snapshot(commit.id))
    if snapshot == current:
        return onto
    return make_commit(repo, snapshot, [onto], message or commit.message, commit.author)


def replay(repo, commits, onto):
    for commit in commits:
        onto = pick(repo, commit, onto)
    return onto


def move_branches(repo, tips, action):
    worktree.require_idle(repo)
    if repo.refs.branch in tips:
        check_out(repo, tips[repo.refs.branch])
    for name, oid in tips.items():
        repo.refs.update(BRANCHES + name, oid, action, repo.time)


def commit_texts(repo, branch, texts, message, action):
    tip = branch_tip(repo, branch)
    snapshot = repo.store.snapshot(tip)
    for path, text in texts.items():
        snapshot[path] = repo.store.put("blob", text)
    oid = make_commit(repo, snapshot, [tip], message)
    move_branches(repo, {branch: oid}, action)
    return oid
