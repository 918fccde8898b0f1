"""Writing commits as a series of mails."""

import re
from collections import Counter

from ..commits import final_message, signature
from ..diffs import diff
from ..errors import FormatError, PatchError
from ..history import log
from ..objects import add_trailer
from ..support.edits import commit_edits, total_counts
from ..support.people import author_name, known_people, ranked
from .mailbox import Mail, write_mail

SLUG_LENGTH = 30


def _sendable(repo, terms):
    commits = []
    for commit in log(repo, *terms, merges=False, reverse=True):
        edits = commit_edits(repo, commit)
        if any(edit.binary and edit.before != edit.after for edit in edits):
            raise PatchError(f"{commit.subject!r} changes a binary file")
        if edits:
            commits.append(commit)
    if not commits:
        raise PatchError("there is nothing to send")
    return commits


def _overview(repo, commits):
    people = known_people(repo)
    counts = Counter(author_name(people, commit) for commit in commits)
    lines = []
    for name, count in ranked(counts):
        lines.append(f"{name} ({count}):")
        lines.extend(
            f"  {commit.subject}" for commit in commits if author_name(people, commit) == name
        )
    added, removed = total_counts(edit for commit in commits for edit in commit_edits(repo, commit))
    return "\n".join([*lines, f"+{added} -{removed}\n"])


def _cover(repo, commits, text, version):
    subject, _, body = final_message(repo, text).partition("\n\n")
    return Mail(version, 0, len(commits), signature(repo), subject, body, _overview(repo, commits))


def _body(repo, commit, signoff):
    message = commit.message
    if signoff:
        message = add_trailer(message, "Signed-off-by", signature(repo).identity)
    return message.partition("\n\n")[2]


def _file_name(mail):
    slug = re.sub(r"[^a-z0-9]+", "-", mail.subject.lower()).strip("-")
    slug = "cover" if mail.number == 0 else slug[:SLUG_LENGTH].rstrip("-")
    prefix = f"v{mail.version}-" if mail.version > 1 else ""
    return f"{prefix}{mail.number:04d}-{slug or 'change'}.patch"


def series_files(repo, *terms, version=1, cover=None, signoff=False, context=None):
    """Write a range of commits as one mail per file."""
    if version < 1:
        raise FormatError("versions are counted from 1")
    commits = _sendable(repo, terms)
    mails = [] if cover is None else [_cover(repo, commits, cover, version)]
    for number, commit in enumerate(commits, 1):
        patch = diff(repo, f"{commit.id}^!", context=context)
        body = _body(repo, commit, signoff)
        mails.append(
            Mail(version, number, len(commits), commit.author, commit.subject, body, patch)
        )
    return {_file_name(mail): write_mail(mail) for mail in mails}


def format_series(repo, *terms, **options):
    """Write a range of commits as one mailbox."""
    return "".join(series_files(repo, *terms, **options).values())
