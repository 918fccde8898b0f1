"""Recognising one person behind several names and addresses."""

import re

from ..errors import FormatError
from ..objects import parse_identity

ALIAS_FILE = ".vcpeople"


def address(identity):
    return parse_identity(identity)[1].lower()


def rule_lines(text):
    for raw in text.split("\n"):
        line = raw.strip()
        if line and not line.startswith("#"):
            yield line


def committed_text(repo, oid, path):
    return repo.store.text(repo.store.snapshot(oid).get(path)) or ""


def trailer_values(commit, key):
    return [value for found, value in commit.trailers if found.lower() == key.lower()]


def _alias_key(text):
    alias = text.strip()
    if re.fullmatch(r"<[^<>\s]+>", alias):
        return None, alias[1:-1].lower()
    name, email = parse_identity(alias)
    return name.lower(), email.lower()


class People:
    """A table of aliases that gives each person one identity."""

    def __init__(self, text=""):
        self._proper = {}
        for line in rule_lines(text):
            self._read(line)

    def _read(self, line):
        proper, equals, aliases = line.partition("=")
        person = parse_identity(proper)
        self._proper[None, person[1].lower()] = person
        if equals:
            for alias in aliases.split(","):
                self._proper[_alias_key(alias)] = person

    def _find(self, name, email):
        general = self._proper.get((None, email.lower()), (name, email))
        return self._proper.get((name.lower(), email.lower()), general)

    def identity(self, identity):
        """Return the proper form of an identity."""
        name, email = self._find(*parse_identity(identity))
        return f"{name} <{email}>"

    def signature(self, signed):
        """Return a signature under its proper name and address."""
        name, email = self._find(signed.name, signed.email)
        return signed._replace(name=name, email=email)

    def authors(self, commit):
        """List the proper identities of everyone who wrote a commit."""
        found = [self.signature(commit.author).identity]
        for value in trailer_values(commit, "Co-authored-by"):
            try:
                found.append(self.identity(value))
            except FormatError:
                continue
        return list(dict.fromkeys(found))


def known_people(repo):
    """Return the aliases that are committed at HEAD."""
    return People(committed_text(repo, repo.refs.head, ALIAS_FILE))


def author_name(people, commit):
    return people.signature(commit.author).name


def ranked(counts):
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
