"""The forms that an edit can take."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from patchbench.text import printable

MESSAGE_CHARS = 1000


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Whole new texts, by path. The path None means the only source, and the text None removes."""

    files: Mapping[str | None, str | None]
    # Set for a reply that may show only part of a file. It is then refused if code would be lost.
    maybe_excerpt: bool = False


@dataclass(frozen=True, slots=True)
class Diff:
    """A unified diff against the current sources."""

    text: str


@dataclass(frozen=True, slots=True)
class Replacement:
    """Replace the one place where `search` occurs: in `path`, or with None in any source."""

    path: str | None
    search: str
    replace: str


@dataclass(frozen=True, slots=True)
class Replacements:
    """Replacements made in order, each on the result of the one before."""

    items: tuple[Replacement, ...]


@dataclass(frozen=True, slots=True)
class NoEdit:
    """A model's reply that held no action, and why."""

    reason: str


Edit = Rewrite | Diff | Replacements | NoEdit


class BadEdit(Exception):
    """An edit does not apply. The message is one bounded, printable line, whatever it quotes."""

    def __init__(self, message: str, ignored: Iterable[str] = ()) -> None:
        self.ignored = sorted(ignored)  # what was left out of a diff that had nothing else
        line = printable(message[:MESSAGE_CHARS], keep="")
        cut = max(len(message), len(line)) > MESSAGE_CHARS
        super().__init__(line[: MESSAGE_CHARS - 6] + " [cut]" if cut else line)
