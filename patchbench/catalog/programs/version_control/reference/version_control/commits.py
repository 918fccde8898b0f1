"""Making and amending commits."""

from . import staging, worktree
from .dates import parse_time
from .errors import CommitError, StateError
from .objects import Signature, add_trailer, clean_message, parse_identity
from .paths import Selection, check_layout, file_path
from .revisions import head_commit


def signature(repo, identity=None, when=None):
    """Sign as the repository's user at its current time, unless told otherwise."""
    name, email = parse_identity(identity or repo.user)
    time = repo.time if when is None else parse_time(when, repo.time)
    return Signature(name, email, time, repo.offset)


def final_message(repo, message, signoff=False):
    text = clean_message(message or "")
    if not text:
        raise CommitError("a message is required")
    if signoff:
        return add_trailer(text, "Signed-off-by", signature(repo).identity)
    return text


def write_commit(repo, snapshot, parents, author, message, action):
    """Store a commit and move HEAD to it."""
    oid = repo.store.put_commit(snapshot, parents, author, signature(repo), message)
    repo.refs.advance(oid, action, repo.time)
    return oid


def _partial_snapshot(repo, paths):
    snapshot = worktree.head_snapshot(repo)
    chosen = Selection(paths).require(snapshot.keys() | repo.index.keys())
    worktree.copy_entries(snapshot, repo.index, chosen)
    check_layout(snapshot)
    return snapshot


def commit(repo, message, *, paths=(), author=None, when=None, signoff=False, allow_empty=False):
    """Commit what is staged and return the new id.

    `paths` commits only some of the staged files. `author` and `when` set the author and
    the author's time. `signoff` adds a trailer, and `allow_empty` permits no change.
    """
    worktree.require_idle(repo)
    text = final_message(repo, message, signoff)
    snapshot = _partial_snapshot(repo, paths)
    if not allow_empty and snapshot == worktree.head_snapshot(repo):
        raise CommitError("nothing to commit")
    parents = [] if repo.refs.head is None else [repo.refs.head]
    return write_commit(repo, snapshot, parents, signature(repo, author, when), text, "commit")


def record(repo, message, files, **options):
    """Write a {path: text or None} dict, stage those files and commit.

    The options are those of `commit`.
    """
    worktree.require_idle(repo)
    worktree.write(repo, files)
    staging.stage(repo, [file_path(path) for path in files])
    return commit(repo, message, **options)


def _amended_author(repo, old, author, when):
    moment = old.time if when is None else when
    signed = signature(repo, author or old.identity, moment)
    return signed._replace(offset=old.offset) if when is None else signed


def amend(repo, message=None, *, author=None, when=None, signoff=False):
    """Replace the last commit by one that holds what is staged, and return its id.

    The message, the author and the author's time are kept unless they are given.
    """
    worktree.require_resolved(repo)
    if repo.pending is not None and not repo.pending.editing:
        raise StateError(f"cannot amend during a {repo.pending.kind}")
    old = repo.store.commit(head_commit(repo))
    text = final_message(repo, old.message if message is None else message, signoff)
    signed = _amended_author(repo, old.author, author, when)
    return write_commit(repo, repo.index, old.parents, signed, text, "amend")
