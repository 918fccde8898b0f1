"""The content-addressed object store, with delta compression for file contents."""

import json

from .errors import CorruptError
from .linediff import opcodes, split_lines
from .objects import decode_commit, decode_tag, encode, links, object_id

COPY_COST = 8


def make_delta(base, target):
    """Describe `target` as ("copy", offset, length) and ("insert", text) steps on `base`."""
    old, new = split_lines(base), split_lines(target)
    steps = []
    offset = 0
    for tag, old_start, old_end, new_start, new_end in opcodes(old, new):
        length = sum(len(line) for line in old[old_start:old_end])
        if tag == "equal":
            steps.append(("copy", offset, length))
        elif tag != "delete":
            steps.append(("insert", "".join(new[new_start:new_end])))
        offset += length
    return steps


def apply_delta(base, steps):
    """Rebuild the text that a delta describes."""
    pieces = []
    for step in steps:
        if step[0] == "insert":
            pieces.append(step[1])
            continue
        _, offset, length = step
        if offset < 0 or offset + length > len(base):
            raise CorruptError("a delta copies from outside its base")
        pieces.append(base[offset : offset + length])
    return "".join(pieces)


def delta_size(steps):
    return sum(COPY_COST if step[0] == "copy" else len(step[1]) for step in steps)


class ObjectStore:
    """Blobs, trees, commits and tags under the hash of their content."""

    def __init__(self):
        self.kinds = {}
        self.whole = {}
        self.deltas = {}
        self._commits = {}

    def __contains__(self, oid):
        return oid in self.kinds

    def put(self, kind, payload):
        oid = object_id(kind, payload)
        if oid not in self.kinds:
            self.kinds[oid] = kind
            self.whole[oid] = payload
        return oid

    def payload(self, oid):
        if oid in self.deltas:
            base, steps = self.deltas[oid]
            return apply_delta(self.payload(base), steps)
        return self.whole[oid]

    def text(self, oid):
        return None if oid is None else self.payload(oid)

    def commit(self, oid):
        if oid not in self._commits:
            self._commits[oid] = decode_commit(oid, self.payload(oid))
        return self._commits[oid]

    def tag(self, oid):
        """The annotation that an id names, or None if it names a commit."""
        return decode_tag(self.payload(oid)) if self.kinds[oid] == "tag" else None

    def peel(self, oid):
        tag = self.tag(oid)
        return oid if tag is None else tag.target

    def put_commit(self, snapshot, parents, author, committer, message):
        tree = self.put_tree(snapshot)
        return self.put("commit", encode([tree, parents, author, committer, message]))

    def put_tree(self, snapshot):
        """Store a {path: blob id} snapshot as nested trees."""
        entries = {}
        folders = {}
        for path, oid in snapshot.items():
            name, slash, rest = path.partition("/")
            if slash:
                folders.setdefault(name, {})[rest] = oid
            else:
                entries[name] = ("blob", oid)
        for name, content in folders.items():
            entries[name] = ("tree", self.put_tree(content))
        return self.put("tree", encode(entries))

    def read_tree(self, tree, prefix=""):
        snapshot = {}
        for name, (kind, oid) in json.loads(self.payload(tree)).items():
            if kind == "tree":
                snapshot.update(self.read_tree(oid, f"{prefix}{name}/"))
            else:
                snapshot[prefix + name] = oid
        return snapshot

    def snapshot(self, commit):
        """The {path: blob id} of a commit; empty for None."""
        return {} if commit is None else self.read_tree(self.commit(commit).tree)

    def parent_snapshot(self, commit):
        parents = self.commit(commit).parents
        return self.snapshot(parents[0] if parents else None)

    def texts(self, snapshot):
        return {path: self.payload(snapshot[path]) for path in sorted(snapshot)}

    def commits_starting(self, prefix):
        return [
            oid for oid, kind in self.kinds.items() if kind == "commit" and oid.startswith(prefix)
        ]

    def closure(self, roots, known=()):
        """Every object that the roots lead to, without entering the known ones."""
        found = set()
        waiting = list(roots)
        while waiting:
            oid = waiting.pop()
            if oid not in found and oid not in known:
                found.add(oid)
                waiting.extend(links(self.kinds[oid], self.payload(oid)))
        return found

    def copy_from(self, other, roots):
        for oid in sorted(other.closure(roots, self)):
            self.put(other.kinds[oid], other.payload(oid))

    def depth(self, oid):
        return 1 + self.depth(self.deltas[oid][0]) if oid in self.deltas else 0

    def compress(self, oid, base):
        """Keep a blob as a delta if that at least halves it."""
        text = self.whole[oid]
        steps = make_delta(self.payload(base), text)
        if text and delta_size(steps) * 2 <= len(text):
            self.deltas[oid] = (base, steps)
            del self.whole[oid]

    def retain(self, keep):
        """Drop all other objects, and store the kept ones whole."""
        self.whole = {oid: self.payload(oid) for oid in self.kinds if oid in keep}
        self.kinds = {oid: self.kinds[oid] for oid in self.whole}
        self.deltas = {}
