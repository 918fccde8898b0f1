"""Working on a part of a branch without checking it out."""

from ..changes import compare
from ..commits import final_message, signature
from ..errors import CommitError, PathError
from ..paths import Selection, check_layout, file_path, is_within, normalize_path, relative_to
from ..support.replay import branch_tip, combine, make_commit, move_branches


class SparseView:
    """Some files of a branch, in a working tree of their own."""

    def __init__(self, repo, branch="main", paths=(), root=""):
        self.repo = repo
        self.branch = branch
        self.root = normalize_path(root)
        self._selection = Selection(paths)
        self._base = branch_tip(repo, branch)
        self.files = self._visible(repo.store.snapshot(self._base))
        repo.holders.append(self)

    def roots(self):
        return [self._base]

    def _shows(self, path):
        if path == self.root or not is_within(path, self.root):
            return False
        return self._selection.matches(relative_to(path, self.root))

    def _visible(self, snapshot):
        texts = self.repo.store.texts(snapshot)
        return {relative_to(path, self.root): texts[path] for path in texts if self._shows(path)}

    def _full_path(self, name):
        path = file_path(f"./{self.root}/{file_path(name)}")
        if not self._shows(path):
            raise PathError(f"{name!r} is outside the view")
        return path

    def _snapshot(self):
        store = self.repo.store
        base = store.snapshot(self._base)
        snapshot = {path: oid for path, oid in base.items() if not self._shows(path)}
        for name, text in self.files.items():
            snapshot[self._full_path(name)] = store.put("blob", text)
        check_layout(snapshot)
        return snapshot

    def _on_tip(self):
        store = self.repo.store
        tip = branch_tip(self.repo, self.branch)
        base = store.snapshot(self._base)
        return tip, combine(self.repo, base, store.snapshot(tip), self._snapshot())

    def _settle(self, oid, snapshot):
        self._base = oid
        self.files = self._visible(snapshot)

    def status(self):
        """Tell which files of the view were changed."""
        before = self._visible(self.repo.store.snapshot(self._base))
        return {change.path: change.kind for change in compare(before, self.files)}

    def select(self, paths):
        """Show other files."""
        snapshot = self._snapshot()
        selection = Selection(paths)
        hidden = [name for name in self.status() if not selection.matches(name)]
        if hidden:
            raise PathError(f"{hidden[0]!r} has changes that would be hidden")
        self._selection = selection
        self.files = self._visible(snapshot)

    def refresh(self):
        """Catch up with the branch."""
        before = self.files
        tip, snapshot = self._on_tip()
        current = self.repo.store.snapshot(tip)
        for path in sorted(snapshot):
            if not self._shows(path) and snapshot[path] != current.get(path):
                raise PathError(f"a changed file has moved to {path!r}, outside the view")
        self._settle(tip, snapshot)
        return [change.path for change in compare(before, self.files)]

    def commit(self, message, author=None):
        """Commit the view's changes to the branch."""
        repo = self.repo
        text = final_message(repo, message)
        tip, snapshot = self._on_tip()
        if snapshot == repo.store.snapshot(tip):
            raise CommitError("nothing to commit")
        oid = make_commit(repo, snapshot, [tip], text, signature(repo, author))
        move_branches(repo, {self.branch: oid}, "commit")
        self._settle(oid, snapshot)
        return oid
