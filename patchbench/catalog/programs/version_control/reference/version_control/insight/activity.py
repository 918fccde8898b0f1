"""Who worked when, and whose lines are still there."""

from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from ..blame import blame
from ..dates import format_time
from ..errors import FormatError
from ..history import log
from ..rules import looks_binary
from ..support.edits import commit_edits, total_counts
from ..support.people import author_name, known_people, ranked
from ..worktree import tree

PERIODS = ("day", "week", "month")


class Contributor(NamedTuple):
    """One person's part in a history."""

    identity: str
    commits: int
    added: int
    removed: int
    days: int
    streak: int


def _local_day(signed):
    return date.fromisoformat(format_time(signed.time, signed.offset, "short"))


def _period_start(day, period):
    if period == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if period == "month" else day


def _next_period(start, period):
    if period == "month":
        return (start + timedelta(days=31)).replace(day=1)
    return start + timedelta(days=7 if period == "week" else 1)


def activity(repo, *terms, period="day", **filters):
    """Count commits by day, week or month."""
    if period not in PERIODS:
        raise FormatError(f"unknown period {period!r}")
    counts = Counter(
        _period_start(_local_day(commit.author), period) for commit in log(repo, *terms, **filters)
    )
    if not counts:
        return []
    rows = []
    start, last = min(counts), max(counts)
    while start <= last:
        rows.append((start.isoformat(), counts[start]))
        start = _next_period(start, period)
    return rows


def _longest_streak(days):
    best = run = 0
    for day in sorted(days):
        run = run + 1 if day - timedelta(days=1) in days else 1
        best = max(best, run)
    return best


def _contributor(repo, identity, commits):
    edits = [edit for commit in commits for edit in commit_edits(repo, commit)]
    days = {_local_day(commit.author) for commit in commits}
    return Contributor(
        identity, len(commits), *total_counts(edits), len(days), _longest_streak(days)
    )


def contributors(repo, *terms, **filters):
    """Sum up the work of each person."""
    people = known_people(repo)
    work = {}
    for commit in log(repo, *terms, **filters):
        for identity in people.authors(commit):
            work.setdefault(identity, []).append(commit)
    rows = [_contributor(repo, identity, commits) for identity, commits in work.items()]
    return sorted(rows, key=lambda row: (-row.commits, row.identity))


def line_shares(repo, revision="HEAD", paths=()):
    """Count the lines of a revision by the person who wrote them."""
    people = known_people(repo)
    counts = Counter()
    for path, text in tree(repo, revision, paths).items():
        if not looks_binary(text):
            counts.update(author_name(people, line.commit) for line in blame(repo, path, revision))
    return ranked(counts)


def key_people(repo, revision="HEAD", paths=(), percent=50):
    """Name the few people who wrote most of the code."""
    shares = line_shares(repo, revision, paths)
    total = sum(count for _, count in shares)
    names = []
    covered = 0
    for name, count in shares:
        if covered * 100 > total * percent:
            break
        names.append(name)
        covered += count
    return names
