"""Describing a review, and finding people to look at it."""

from collections import Counter

from ..blame import blame
from ..dates import plural
from ..linediff import unified_diff
from ..objects import parse_identity
from ..revisions import merge_bases
from ..support.edits import edits_between, total_counts
from ..support.layout import top
from ..support.people import known_people, ranked
from ..support.replay import branch_tip, fork_point
from ..treemerge import TreeMerge
from .owners import owners_at

OWNER_POINTS = 5
SIZES = ((10, "XS"), (50, "S"), (250, "M"), (1000, "L"))


def _blame_points(review, people):
    repo = review.repo
    base = merge_bases(repo, branch_tip(repo, review.target), review.tip)[0]
    present = repo.store.snapshot(base)
    points = Counter()
    for edit in review.edits():
        if edit.old_path not in present:
            continue
        lines = blame(repo, edit.old_path, base)
        for start, end, _, _ in edit.blocks():
            if start == end:
                start, end = max(start - 1, 0), end + 1
            for line in lines[start:end]:
                points[people.signature(line.commit.author).email.lower()] += 1
    return points


def suggest_reviewers(review, limit=3):
    """Rank the people who know the code under review."""
    repo = review.repo
    points = _blame_points(review, known_people(repo))
    owners = owners_at(repo, branch_tip(repo, review.target))
    for path in review.paths():
        for email in owners.of(path).owners:
            points[email] += OWNER_POINTS
    for email in (review.ballot.author, *review.ballot.votes):
        points.pop(email, None)
    return top(ranked(points), limit)


def review_size(review):
    """Label a review by how much there is to read."""
    total = sum(total_counts(review.edits()))
    for bound, label in SIZES:
        if total < bound:
            return label
    return "XL"


def _place(span):
    if span is None:
        return "(gone)"
    if span.first == span.last:
        return f"{span.path}:{span.first}"
    return f"{span.path}:{span.first}-{span.last}"


def _thread_lines(thread):
    lines = [f"#{thread.number} {_place(thread.span)} [{thread.state}]"]
    for comment in thread.comments:
        name = parse_identity(comment.author)[0]
        first, *rest = comment.text.split("\n")
        lines.append(f"  {name}: {first}")
        lines.extend(f"    {line}".rstrip() for line in rest)
    return lines


def format_review(review, resolved=False):
    """Write a review's state and discussion as lines."""
    edits = review.edits()
    added, removed = total_counts(edits)
    counts = f"{plural(len(review.commits()), 'commit')}, {plural(len(edits), 'file')}"
    lines = [
        f"{review.title} ({review.source} -> {review.target}, {review.state})",
        f"{counts}, +{added} -{removed}",
    ]
    for verdict, sign in (("approve", "+"), ("reject", "-")):
        lines.extend(f"{sign} {email}" for email in review.ballot.voters(verdict))
    for thread in review.threads():
        if resolved or thread.state != "resolved":
            lines.extend(_thread_lines(thread))
    return lines


def changes_since(review, number, context=None):
    """Show what the author changed after an earlier round."""
    repo = review.repo
    base, tip = review.round(number)
    old_base = fork_point(repo, base, tip)
    new_base = fork_point(repo, *review.round(None))
    earlier = repo.store.snapshot(tip)
    rebased = TreeMerge(repo, old_base, new_base, earlier, "theirs").files
    context = repo.config.choose("diff.context", context)
    return {
        edit.path: None if edit.binary else unified_diff(edit.before, edit.after, context)
        for edit in edits_between(repo, rebased, repo.store.snapshot(review.tip))
    }
