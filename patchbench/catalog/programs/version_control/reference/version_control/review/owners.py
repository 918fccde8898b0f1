"""Who has to approve changes to which files."""

from collections import Counter
from typing import NamedTuple

from ..errors import FormatError
from ..paths import file_path, folders_of
from ..revisions import resolve
from ..rules import Pattern
from ..support.people import committed_text, ranked, rule_lines

OWNERS_FILE = ".vcowners"


class Requirement(NamedTuple):
    """The people who own a file, and how many of them have to approve."""

    owners: list
    needed: int


def _covers(pattern, path):
    return pattern.matches(path) or any(
        pattern.matches(folder, True) for folder in folders_of(path)
    )


def _split_quorum(words):
    if not words or not words[-1].isdecimal():
        return words, 1
    if int(words[-1]) == 0:
        raise FormatError("a rule needs at least one approval")
    return words[:-1], int(words[-1])


class Owners:
    """The rules of an owners file."""

    def __init__(self, text, ignore_case=False):
        self._teams = {}
        pending = []
        for line in rule_lines(text):
            head, *words = line.split()
            if head.startswith("@"):
                self._teams.setdefault(head, []).extend(words)
            else:
                pending.append((Pattern(head, "", ignore_case), *_split_quorum(words)))
        self._rules = [
            (pattern, self._expand(words, ()), needed) for pattern, words, needed in pending
        ]

    def _expand(self, words, trail):
        members = set()
        for word in words:
            if word.startswith("@"):
                members |= self._team(word, trail)
            elif "@" in word:
                members.add(word.lower())
            else:
                raise FormatError(f"{word!r} is neither a team nor an address")
        return members

    def _team(self, name, trail):
        if name in trail:
            raise FormatError(f"the team {name} contains itself")
        if name not in self._teams:
            raise FormatError(f"there is no team {name}")
        return self._expand(self._teams[name], (*trail, name))

    def of(self, path):
        """Return the `Requirement` for a file."""
        path = file_path(path)
        for pattern, members, needed in reversed(self._rules):
            if _covers(pattern, path):
                return Requirement(sorted(members), min(needed, len(members)))
        return Requirement([], 0)

    def unapproved(self, paths, approvers, author=None):
        """List the files that still lack approvals from their owners."""
        given = {email.lower() for email in approvers}
        lacking = []
        for path in sorted(paths):
            owners, needed = self.of(path)
            eligible = set(owners) - {(author or "").lower()}
            if len(eligible & given) < min(needed, len(eligible)):
                lacking.append(path)
        return lacking

    def cover(self, paths):
        """Pick a few owners whose approvals would be enough for some files."""
        chosen = []
        while lacking := self.unapproved(paths, chosen):
            counts = Counter(
                email for path in lacking for email in self.of(path).owners if email not in chosen
            )
            chosen.append(ranked(counts)[0][0])
        return chosen

    def unowned(self, paths):
        """List the files that nobody owns."""
        return sorted(path for path in paths if not self.of(path).owners)


def owners_at(repo, revision="HEAD"):
    """Return the `Owners` that are committed in a revision."""
    text = committed_text(repo, resolve(repo, revision), OWNERS_FILE)
    return Owners(text, repo.config.get("core.ignorecase"))
