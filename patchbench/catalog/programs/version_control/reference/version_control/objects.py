"""The immutable records of a repository, and their encoding."""

import hashlib
import json
import re
from typing import NamedTuple

from .errors import FormatError


class Signature(NamedTuple):
    """Who did something and when. `offset` is in minutes east of UTC."""

    name: str
    email: str
    time: int
    offset: int

    @property
    def identity(self):
        """The name and address as `Name <email>`."""
        return f"{self.name} <{self.email}>"


class Commit(NamedTuple):
    """A snapshot with its parents, its people and its message."""

    id: str
    tree: str
    parents: tuple
    author: Signature
    committer: Signature
    message: str

    @property
    def subject(self):
        """The first paragraph of the message, on one line."""
        return self.message.partition("\n\n")[0].replace("\n", " ")

    @property
    def body(self):
        """The message after its first paragraph."""
        return self.message.partition("\n\n")[2]

    @property
    def trailers(self):
        """The (key, value) pairs that close the message."""
        return parse_trailers(self.message)


class Tag(NamedTuple):
    """An annotation on a commit."""

    target: str
    tagger: Signature
    message: str


class Outcome(NamedTuple):
    """How a merge or a similar call ended, and the paths left in conflict."""

    status: str
    conflicts: list


def parse_identity(text):
    match = re.fullmatch(r"([^<>]*)<([^<>\s]+)>", text.strip())
    if match is None or not match[1]:
        raise FormatError(f"expected 'Name <email>', not {text!r}")
    return match[1].strip(), match[2]


def clean_message(message):
    """Drop trailing spaces, outer blank lines and repeated blank lines."""
    kept = []
    for raw in message.split("\n"):
        line = raw.rstrip()
        if line or (kept and kept[-1]):
            kept.append(line)
    return "\n".join(kept).rstrip("\n")


def parse_trailers(message):
    paragraphs = message.split("\n\n")
    if len(paragraphs) < 2:
        return []
    pairs = []
    for line in paragraphs[-1].split("\n"):
        match = re.fullmatch(r"([\w-]+): +(.+)", line)
        if match is None:
            return []
        pairs.append((match[1], match[2]))
    return pairs


def add_trailer(message, key, value):
    existing = parse_trailers(message)
    if (key, value) in existing:
        return message
    gap = "\n" if existing else "\n\n"
    return f"{message}{gap}{key}: {value}"


def encode(value):
    return json.dumps(value, separators=(",", ":"), sort_keys=True)


def object_id(kind, payload):
    return hashlib.sha1(f"{kind}\0{payload}".encode()).hexdigest()


def decode_commit(oid, payload):
    tree, parents, author, committer, message = json.loads(payload)
    return Commit(oid, tree, tuple(parents), Signature(*author), Signature(*committer), message)


def decode_tag(payload):
    target, tagger, message = json.loads(payload)
    return Tag(target, Signature(*tagger), message)


def links(kind, payload):
    """The ids of the objects that an object refers to."""
    if kind == "blob":
        return []
    value = json.loads(payload)
    if kind == "tree":
        return [oid for _, oid in value.values()]
    if kind == "commit":
        return [value[0], *value[1]]
    return [value[0]]
