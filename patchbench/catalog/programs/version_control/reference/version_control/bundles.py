"""Bundles: branches and tags packed into one text, to be carried elsewhere."""

import json

from . import graph
from .errors import CorruptError, RefError
from .objects import encode, links, object_id
from .refs import BRANCHES, REMOTES, TAGS, check_name, short_name
from .remotes import adopt_tags, track
from .revisions import resolve
from .store import ObjectStore

MAGIC = "vc-bundle-1"


def _bundled_refs(repo, names):
    if not names:
        names = [full for full in sorted(repo.refs.values) if not full.startswith(REMOTES)]
    found = {}
    for name in names:
        full = repo.refs.expand(name)
        if full is None or full.startswith(REMOTES):
            raise RefError(f"{name!r} is not a branch or a tag")
        found[full] = repo.refs.values[full]
    return found


def _prerequisites(store, tips, basis):
    inside = set(graph.walk(store, tips, basis))
    edge = {parent for oid in inside for parent in store.commit(oid).parents}
    return sorted(edge.union(tips) - inside)


def bundle(repo, *names, since=None):
    """Pack branches and tags (by default all) into a text.

    `since` is a revision that the receiver has; its history is left out.
    """
    store = repo.store
    refs = _bundled_refs(repo, names)
    if not refs:
        raise RefError("there is nothing to bundle")
    basis = [] if since is None else [resolve(repo, since)]
    requires = _prerequisites(store, [store.peel(oid) for oid in refs.values()], basis)
    packed = sorted(store.closure(refs.values(), store.closure(requires)))
    objects = [(store.kinds[oid], store.payload(oid)) for oid in packed]
    body = encode({"refs": refs, "requires": requires, "objects": objects})
    return f"{MAGIC} {object_id('bundle', body)}\n{body}"


def _open(text):
    header, _, body = text.strip().partition("\n")
    magic, _, checksum = header.partition(" ")
    if magic != MAGIC:
        raise CorruptError("this is not a bundle")
    if checksum != object_id("bundle", body):
        raise CorruptError("the bundle is damaged")
    return json.loads(body)


def _names(refs, prefix):
    return {short_name(full): oid for full, oid in refs.items() if full.startswith(prefix)}


def bundle_info(text):
    """Return a bundle's "branches", "tags", number of "commits" and what it "requires"."""
    content = _open(text)
    return {
        "branches": list(_names(content["refs"], BRANCHES)),
        "tags": list(_names(content["refs"], TAGS)),
        "commits": sum(kind == "commit" for kind, _ in content["objects"]),
        "requires": content["requires"],
    }


def _check_complete(repo, content):
    carried = ObjectStore()
    needed = list(content["refs"].values())
    for kind, payload in content["objects"]:
        carried.put(kind, payload)
        needed.extend(links(kind, payload))
    for oid in needed:
        if oid not in carried and oid not in repo.store:
            raise CorruptError(f"the bundle needs {oid}, which is not here")


def unbundle(repo, text, remote="bundle"):
    """Read a bundle as if fetching from `remote`, and return the same report."""
    check_name(remote)
    content = _open(text)
    _check_complete(repo, content)
    for kind, payload in content["objects"]:
        repo.store.put(kind, payload)
    report = track(repo, remote, _names(content["refs"], BRANCHES))
    report.update(adopt_tags(repo, repo.store, _names(content["refs"], TAGS)))
    return report
