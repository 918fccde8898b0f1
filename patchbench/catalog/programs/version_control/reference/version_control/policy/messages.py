"""Reading structured commit messages, and checking their style."""

import re
from typing import NamedTuple

from ..errors import FormatError
from ..objects import add_trailer, clean_message, parse_trailers
from ..support.layout import reflow

HEADLINE = r"([A-Za-z]+)(?:\(([^()]+)\))?(!)?: +(.+)"
UNFINISHED = r"(fixup! |squash! |wip\b)"


class Headline(NamedTuple):
    """What a commit message says about its change."""

    kind: str | None
    scope: str | None
    summary: str
    breaking: bool
    issues: list


def _issues(trailers):
    numbers = set()
    for key, value in trailers:
        if key.lower() in ("fixes", "closes"):
            numbers.update(int(number) for number in re.findall(r"#(\d+)", value))
    return sorted(numbers)


def parse_message(message):
    """Read a commit message as a `Headline`."""
    text = clean_message(message)
    subject = text.partition("\n\n")[0].replace("\n", " ")
    trailers = parse_trailers(text)
    breaking = any(key.lower() == "breaking" for key, _ in trailers)
    match = re.fullmatch(HEADLINE, subject)
    if match is None:
        return Headline(None, None, subject, breaking, _issues(trailers))
    breaking = breaking or match[3] is not None
    return Headline(match[1].lower(), match[2], match[4], breaking, _issues(trailers))


class MessageStyle:
    """The rules that a project has for its commit messages."""

    def __init__(self, *, subject=50, body=72, kinds=None, scopes=None, trailers=()):
        self.subject = subject
        self.body = body
        self.kinds = kinds
        self.scopes = scopes
        self.trailers = list(trailers)

    def _subject_faults(self, lines):
        if len(lines[0]) > self.subject:
            yield "subject-length"
        if lines[0].endswith(".") and not lines[0].endswith("..."):
            yield "subject-period"
        if len(lines) > 1 and lines[1]:
            yield "no-gap"
        if re.match(UNFINISHED, lines[0], re.IGNORECASE):
            yield "unfinished"

    def _body_faults(self, text):
        paragraphs = text.split("\n\n")[1:]
        if parse_trailers(text):
            paragraphs.pop()
        for line in "\n".join(paragraphs).split("\n"):
            if len(line) > self.body and " " in line and not line.startswith(" "):
                yield "body-length"
                return

    def _headline_faults(self, text):
        headline = parse_message(text)
        if self.kinds is not None and headline.kind not in self.kinds:
            yield "kind"
        if self.scopes is not None and headline.scope not in (None, *self.scopes):
            yield "scope"

    def _trailer_faults(self, text):
        present = {key.lower() for key, _ in parse_trailers(text)}
        return [f"trailer:{key}" for key in self.trailers if key.lower() not in present]

    def check(self, message):
        """List the faults of a message."""
        text = clean_message(message)
        if not text:
            return ["empty"]
        return [
            *self._subject_faults(text.split("\n")),
            *self._body_faults(text),
            *self._headline_faults(text),
            *self._trailer_faults(text),
        ]


def _headline_text(summary, kind, scope, breaking):
    text = " ".join(summary.split())
    if not text:
        raise FormatError("a summary is required")
    if kind is None:
        if scope is not None or breaking:
            raise FormatError("a scope or a breaking change needs a kind")
        return text
    label = kind if scope is None else f"{kind}({scope})"
    return f"{label}{'!' if breaking else ''}: {text}"


def compose_message(
    summary, body="", *, kind=None, scope=None, breaking=False, issues=(), width=72
):
    """Put together a message in the form that `parse_message` reads."""
    headline = _headline_text(summary, kind, scope, breaking)
    message = clean_message(f"{headline}\n\n{reflow(clean_message(body), width)}")
    for number in sorted(issues):
        message = add_trailer(message, "Fixes", f"#{number}")
    return message
