"""Finding commits by what they say and what they do."""

from .. import graph
from ..dates import parse_time
from ..errors import FormatError
from ..history import log
from ..paths import Selection
from ..policy.messages import parse_message
from ..revisions import resolve
from ..support.edits import commit_edits, total_counts, touched_paths
from ..support.layout import top
from ..support.people import known_people, trailer_values
from ..tags import tagged_commits
from .query import compile_query, number_test


def _message(repo, value):
    return lambda commit: value.lower() in commit.message.lower()


def _author(repo, value):
    people = known_people(repo)
    return lambda commit: any(value.lower() in name.lower() for name in people.authors(commit))


def _kind(repo, value):
    return lambda commit: parse_message(commit.message).kind == value.lower()


def _trailer(repo, value):
    key, _, text = value.partition("=")
    return lambda commit: any(
        text.lower() in found.lower() for found in trailer_values(commit, key)
    )


def _path(repo, value):
    selection = Selection(value)
    return lambda commit: bool(selection.filter(touched_paths(commit_edits(repo, commit))))


def _has_line(repo, commit, wanted, value):
    lines = [line for edit in commit_edits(repo, commit) for line in edit.lines()]
    return any(sign == wanted and value in text for sign, _, text in lines)


def _adds(repo, value):
    return lambda commit: _has_line(repo, commit, "+", value)


def _removes(repo, value):
    return lambda commit: _has_line(repo, commit, "-", value)


def _files(repo, value):
    test = number_test(value)
    return lambda commit: test(len(commit_edits(repo, commit)))


def _lines(repo, value):
    test = number_test(value)
    return lambda commit: test(sum(total_counts(commit_edits(repo, commit))))


def _after(repo, value):
    moment = parse_time(value, repo.time)
    return lambda commit: commit.author.time >= moment


def _before(repo, value):
    moment = parse_time(value, repo.time)
    return lambda commit: commit.author.time < moment


def _within(repo, value):
    behind = graph.ancestors(repo.store, [resolve(repo, value)])
    return lambda commit: commit.id in behind


def _nature(repo, value):
    tests = {
        "merge": lambda commit: len(commit.parents) > 1,
        "root": lambda commit: not commit.parents,
        "tagged": lambda commit: commit.id in tagged_commits(repo).values(),
        "breaking": lambda commit: parse_message(commit.message).breaking,
    }
    if value not in tests:
        raise FormatError(f"a commit cannot be {value!r}")
    return tests[value]


FIELDS = {
    "message": _message,
    "author": _author,
    "kind": _kind,
    "trailer": _trailer,
    "path": _path,
    "adds": _adds,
    "removes": _removes,
    "files": _files,
    "lines": _lines,
    "after": _after,
    "before": _before,
    "in": _within,
    "is": _nature,
}


def search(repo, query, *terms, limit=None):
    """List the commits that answer a query."""

    def make_test(field, value):
        if field not in FIELDS:
            raise FormatError(f"unknown field {field!r}")
        return FIELDS[field](repo, value)

    test = compile_query(query, make_test)
    return top([commit for commit in log(repo, *terms) if test(commit)], limit)
