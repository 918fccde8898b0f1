"""Reshaping recent work: absorbing corrections and splitting a commit."""

from .. import worktree
from ..blame import blame
from ..changes import changed_paths
from ..commits import final_message, signature, write_commit
from ..errors import CommitError
from ..linediff import split_lines
from ..paths import Selection, check_layout
from ..revisions import head_commit, resolve
from ..support.edits import edits_between
from ..support.replay import make_commit, plain_commits
from ..support.spans import splice


def _witnesses(origins, start, end):
    if start < end:
        return set(origins[start:end])
    return set(origins[max(start - 1, 0) : start + 1])


class _Plan:
    def __init__(self, repo, upstream):
        worktree.require_idle(repo)
        self.repo = repo
        self.commits = plain_commits(repo, head_commit(repo), resolve(repo, upstream))
        self.base = worktree.head_snapshot(repo)
        self.blocks = []
        for edit in edits_between(repo, self.base, repo.index):
            if edit.kind == "M":
                self._assign(edit)

    def _assign(self, edit):
        own = {commit.id for commit in self.commits}
        origins = [line.commit.id for line in blame(self.repo, edit.path)]
        lines = split_lines(edit.after)
        for start, end, new_start, new_end in edit.blocks():
            found = _witnesses(origins, start, end)
            target = found.pop() if len(found) == 1 and found <= own else None
            self.blocks.append((edit.path, target, (start, end, lines[new_start:new_end])))

    def targets(self):
        wanted = {target for _, target, _ in self.blocks}
        return [commit for commit in self.commits if commit.id in wanted]

    def snapshot(self, done):
        store = self.repo.store
        chosen = {}
        for path, target, replacement in self.blocks:
            if target in done:
                chosen.setdefault(path, []).append(replacement)
        snapshot = dict(self.base)
        for path, replacements in chosen.items():
            text = splice(split_lines(store.payload(self.base[path])), replacements)
            snapshot[path] = store.put("blob", text)
        return snapshot


def absorb_plan(repo, upstream="@{upstream}"):
    """Tell which commit each staged block of lines corrects."""
    return [
        (path, start + 1, None if target is None else repo.store.commit(target).subject)
        for path, target, (start, _, _) in _Plan(repo, upstream).blocks
    ]


def absorb(repo, upstream="@{upstream}"):
    """Commit staged corrections as fixups, ready for an autosquash."""
    plan = _Plan(repo, upstream)
    done = set()
    made = []
    for commit in plan.targets():
        done.add(commit.id)
        message = f"fixup! {commit.subject.removeprefix('fixup! ')}"
        parents = [repo.refs.head]
        made.append(
            write_commit(repo, plan.snapshot(done), parents, signature(repo), message, "commit")
        )
    return made


def _part_snapshots(repo, commit, selections):
    final = repo.store.snapshot(commit.id)
    snapshot = repo.store.parent_snapshot(commit.id)
    for paths in selections:
        chosen = Selection(paths).filter(changed_paths(snapshot, final))
        if not chosen:
            raise CommitError("a part would be empty")
        worktree.copy_entries(snapshot, final, chosen)
        check_layout(snapshot)
        yield dict(snapshot)


def split_commit(repo, parts):
    """Divide the last commit into several, by file."""
    worktree.require_idle(repo)
    commit = repo.store.commit(head_commit(repo))
    if len(commit.parents) > 1 or not parts:
        raise CommitError("the commit cannot be split")
    messages = [final_message(repo, message) for message, _ in parts]
    snapshots = list(_part_snapshots(repo, commit, [paths for _, paths in parts]))
    final = repo.store.snapshot(commit.id)
    if snapshots[-1] != final:
        messages.append(commit.message)
        snapshots.append(final)
    made = []
    for message, snapshot in zip(messages, snapshots, strict=True):
        made.append(
            make_commit(repo, snapshot, made[-1:] or commit.parents, message, commit.author)
        )
    repo.refs.advance(made[-1], "rewrite", repo.time)
    return made
