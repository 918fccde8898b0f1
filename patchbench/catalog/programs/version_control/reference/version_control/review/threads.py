"""Comments that stay with their lines while a branch changes."""

from typing import NamedTuple

from ..commits import signature
from ..errors import ReviewError
from ..objects import clean_message
from ..support.people import address
from ..support.spans import Span, carry, make_span, span_lines


class Comment(NamedTuple):
    """One contribution to a thread."""

    author: str
    time: int
    text: str


class Thread(NamedTuple):
    """A discussion of some lines."""

    number: int
    state: str
    span: Span | None
    quote: str
    comments: list
    suggestion: str | None


class _Record:
    def __init__(self, commit, span, quote, suggestion):
        self.commit = commit
        self.span = span
        self.quote = quote
        self.suggestion = suggestion
        self.comments = []
        self.resolved = False


class Discussion:
    """The threads of one review."""

    def __init__(self, repo):
        self.repo = repo
        self.records = []

    def _comment(self, user, text):
        cleaned = clean_message(text)
        if not cleaned:
            raise ReviewError("a comment needs some text")
        signed = signature(self.repo, user)
        return Comment(signed.identity, signed.time, cleaned)

    def _record(self, number):
        if not 1 <= number <= len(self.records):
            raise ReviewError(f"there is no thread {number}")
        return self.records[number - 1]

    def start(self, tip, user, path, lines, text, suggestion):
        snapshot = self.repo.store.snapshot(tip)
        span = make_span(self.repo, snapshot, path, lines)
        record = _Record(tip, span, "".join(span_lines(self.repo, snapshot, span)), suggestion)
        record.comments.append(self._comment(user, text))
        self.records.append(record)
        return len(self.records)

    def reply(self, number, user, text):
        record = self._record(number)
        record.comments.append(self._comment(user, text))
        record.resolved = False

    def resolve(self, number, user, owner):
        record = self._record(number)
        if address(user) not in (owner, address(record.comments[0].author)):
            raise ReviewError("only the thread's starter or the review's author can resolve it")
        record.resolved = True

    def settle(self, numbers):
        for number in numbers:
            self._record(number).resolved = True

    def view(self, number, tip):
        record = self._record(number)
        store = self.repo.store
        span = carry(self.repo, store.snapshot(record.commit), store.snapshot(tip), record.span)
        state = "outdated" if span is None else "open"
        if record.resolved:
            state = "resolved"
        return Thread(number, state, span, record.quote, list(record.comments), record.suggestion)

    def views(self, tip):
        return [self.view(number, tip) for number in range(1, len(self.records) + 1)]
