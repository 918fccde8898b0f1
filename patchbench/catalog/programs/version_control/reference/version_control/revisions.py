"""The language that names commits and ranges of commits."""

import re

from . import graph
from .dates import parse_time
from .errors import RevisionError
from .refs import BRANCHES, REMOTES

EXPRESSION = r"(?P<name>[^~^@]*|@)(?:@\{(?P<selector>[^}]*)\})?(?P<steps>[~^].*)?"
STEP = r"\^\{/(?P<text>[^}]*)\}|(?P<sign>[~^])(?P<count>\d*)"


def head_commit(repo):
    if repo.refs.head is None:
        raise RevisionError("there are no commits yet")
    return repo.refs.head


def all_tips(repo):
    return [repo.store.peel(oid) for oid in repo.refs.tips()]


def _by_prefix(repo, name):
    found = repo.store.commits_starting(name.lower()) if len(name) >= 4 else []
    if len(found) != 1:
        raise RevisionError(f"{name!r} is unknown or ambiguous")
    return found[0]


def _by_name(repo, name):
    if name in ("HEAD", "@"):
        return head_commit(repo)
    if name == "ORIG_HEAD" and repo.refs.original is not None:
        return repo.refs.original
    full = repo.refs.expand(name)
    if full is None:
        return _by_prefix(repo, name)
    return repo.store.peel(repo.refs.values[full])


def _by_message(repo, tips, text):
    for oid in graph.walk(repo.store, tips):
        if text in repo.store.commit(oid).message:
            return oid
    raise RevisionError(f"no commit message contains {text!r}")


def previous_position(repo, count):
    """The branch name or commit id that was left `count` switches ago."""
    if not 1 <= count <= len(repo.refs.visited):
        raise RevisionError(f"there have not been {count} switches")
    return repo.refs.visited[-count]


def upstream_ref(repo, branch):
    """The full name of the remote-tracking branch that a branch follows, or None."""
    if branch not in repo.refs.upstreams:
        return None
    remote, name = repo.refs.upstreams[branch]
    full = f"{REMOTES}{remote}/{name}"
    return full if full in repo.refs.values else None


def _upstream(repo, name):
    full = upstream_ref(repo, repo.refs.branch if name in ("", "HEAD") else name)
    if full is None:
        raise RevisionError("the branch has no upstream")
    return repo.refs.values[full]


def _log_name(repo, name):
    if not name and repo.refs.branch is not None:
        return BRANCHES + repo.refs.branch
    if name in ("", "HEAD"):
        return "HEAD"
    full = repo.refs.expand(name)
    if full is None:
        raise RevisionError(f"{name!r} is not a branch")
    return full


def reflog(repo, name="HEAD"):
    """List the movements of HEAD or of a branch, newest first."""
    return repo.refs.history(_log_name(repo, name))


def _from_log(repo, name, selector):
    entries = reflog(repo, name)
    if selector.isdecimal():
        entries = entries[int(selector) :]
    else:
        moment = parse_time(selector, repo.time)
        entries = [entry for entry in entries if entry.time <= moment]
    if not entries:
        raise RevisionError(f"the reflog does not go back to {selector}")
    return entries[0].commit


def _start(repo, name, selector):
    if selector is None:
        return _by_name(repo, name)
    if selector.lower() in ("u", "upstream"):
        return _upstream(repo, name)
    if not name and re.fullmatch(r"-\d+", selector):
        return _by_name(repo, previous_position(repo, int(selector[1:])))
    return _from_log(repo, name, selector)


def _parent(repo, oid, number):
    parents = repo.store.commit(oid).parents
    if number > len(parents):
        raise RevisionError(f"{oid} has no parent {number}")
    return parents[number - 1] if number else oid


def _step(repo, oid, match):
    if match["text"] is not None:
        return _by_message(repo, [oid], match["text"])
    count = int(match["count"] or 1)
    if match["sign"] == "^":
        return _parent(repo, oid, count)
    for _ in range(count):
        oid = _parent(repo, oid, 1)
    return oid


def resolve(repo, revision):
    """Return the id of the commit that a revision expression names."""
    if revision.startswith(":/"):
        return _by_message(repo, all_tips(repo), revision[2:])
    match = re.fullmatch(EXPRESSION, revision)
    if match is None:
        raise RevisionError(f"malformed revision {revision!r}")
    oid = _start(repo, match["name"], match["selector"])
    rest = match["steps"]
    while rest:
        step = re.match(STEP, rest)
        if step is None:
            raise RevisionError(f"malformed revision {revision!r}")
        oid = _step(repo, oid, step)
        rest = rest[step.end() :]
    return oid


def _ends(repo, term, dots):
    left, _, right = term.partition(dots)
    return resolve(repo, left or "HEAD"), resolve(repo, right or "HEAD")


def _term(repo, term):
    if term == "--all":
        return all_tips(repo), []
    if "..." in term:
        left, right = _ends(repo, term, "...")
        return [left, right], graph.best_common(repo.store, [left], [right])
    if ".." in term:
        left, right = _ends(repo, term, "..")
        return [right], [left]
    if term.startswith("^"):
        return [], [resolve(repo, term[1:])]
    if term.endswith(("^!", "^@")):
        commit = show(repo, term[:-2])
        if term.endswith("!"):
            return [commit.id], commit.parents
        return commit.parents, []
    return [resolve(repo, term)], []


def parse_range(repo, terms):
    """Turn range terms into the tips to include and the tips to exclude."""
    include, exclude = [], []
    for term in terms:
        wanted, unwanted = _term(repo, term)
        include.extend(wanted)
        exclude.extend(unwanted)
    return include, exclude


def expand_commits(repo, terms, oldest_first):
    """List single revisions as given, and the commits of each `..` range in order."""
    found = []
    for term in terms:
        if ".." in term:
            order = graph.walk(repo.store, *_term(repo, term))
            found.extend(reversed(order) if oldest_first else order)
        else:
            found.append(resolve(repo, term))
    return found


def show(repo, revision="HEAD"):
    """Return the `Commit` that a revision names."""
    return repo.store.commit(resolve(repo, revision))


def snapshot_at(repo, revision):
    return repo.store.snapshot(resolve(repo, revision))


def short_id(repo, revision="HEAD"):
    """Return a commit's shortest unique id of at least `core.abbrev` digits."""
    oid = resolve(repo, revision)
    length = repo.config.get("core.abbrev")
    while len(repo.store.commits_starting(oid[:length])) > 1:
        length += 1
    return oid[:length]


def merge_bases(repo, first, second):
    """Return the ids of the best common ancestors of two revisions."""
    return graph.best_common(repo.store, [resolve(repo, first)], [resolve(repo, second)])


def is_ancestor(repo, older, newer="HEAD"):
    """Tell whether `older` is `newer` or lies behind it."""
    return graph.reaches(repo.store, resolve(repo, newer), resolve(repo, older))


def ahead_behind(repo, first="HEAD", second="@{upstream}"):
    """Count the commits that only `first` has, and those that only `second` has."""
    return graph.divergence(repo.store, resolve(repo, first), resolve(repo, second))
