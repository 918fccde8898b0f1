"""Seeing how one version of a series became the next."""

from typing import NamedTuple

from ..changes import similarity
from ..errors import FormatError
from ..history import log
from ..linediff import diff_lines
from ..support.edits import commit_edits, fingerprint


class Pairing(NamedTuple):
    """A commit of the old series and its counterpart in the new one."""

    sign: str
    old: int | None
    new: int | None
    subject: str
    differences: list


class _Patch:
    def __init__(self, repo, number, commit):
        self.number = number
        self.commit = commit
        self.edits = commit_edits(repo, commit)
        self.key = fingerprint(self.edits)
        self.text = "".join(
            f"{edit.path}: {sign}{text}\n" for edit in self.edits for sign, _, text in edit.lines()
        )


def _patches(repo, commits):
    return [_Patch(repo, number, commit) for number, commit in enumerate(commits, 1)]


def _rank(old, new, threshold):
    if old.key == new.key:
        return 0, 0
    score = similarity(old.text, new.text) if old.text else 0
    if old.commit.subject == new.commit.subject:
        return 1, -score
    return (2, -score) if score >= threshold else None


def _partners(olds, news, threshold):
    candidates = []
    for old in olds:
        for new in news:
            rank = _rank(old, new, threshold)
            if rank is not None:
                candidates.append((rank, old.number, new.number))
    partners = {}
    for _, old, new in sorted(candidates):
        if new not in partners and old not in partners.values():
            partners[new] = old
    return partners


def _paired(old, new):
    aspects = (
        ("author", old.commit.author.identity != new.commit.author.identity),
        ("message", old.commit.message != new.commit.message),
        ("patch", old.key != new.key),
    )
    differences = [name for name, differs in aspects if differs]
    sign = "!" if differences else "="
    return Pairing(sign, old.number, new.number, new.commit.subject, differences)


def pair_commits(repo, old_commits, new_commits, threshold=50):
    olds, news = _patches(repo, old_commits), _patches(repo, new_commits)
    partners = _partners(olds, news, threshold)
    rows = [
        Pairing("<", old.number, None, old.commit.subject, [])
        for old in olds
        if old.number not in partners.values()
    ]
    for new in news:
        if new.number in partners:
            rows.append(_paired(olds[partners[new.number] - 1], new))
        else:
            rows.append(Pairing(">", None, new.number, new.commit.subject, []))
    return rows


def _series(repo, term):
    return log(repo, term, merges=False, reverse=True)


def compare_series(repo, old, new, threshold=50):
    """Pair the commits of two ranges."""
    if not 1 <= threshold <= 100:
        raise FormatError("the threshold is a percentage")
    return pair_commits(repo, _series(repo, old), _series(repo, new), threshold)


def format_comparison(repo, old, new, threshold=50):
    """Write the comparison of two ranges as lines."""
    olds, news = _patches(repo, _series(repo, old)), _patches(repo, _series(repo, new))
    lines = []
    for row in compare_series(repo, old, new, threshold):
        lines.append(f"{row.old or '-'} {row.sign} {row.new or '-'} {row.subject}")
        if "patch" in row.differences:
            script = diff_lines(olds[row.old - 1].text, news[row.new - 1].text)
            lines.extend(f"    {sign} {text[:-1]}" for sign, text in script if sign != " ")
    return lines
