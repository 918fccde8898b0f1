"""What every form of edit shares: clean text and bounded work."""

import re
from collections.abc import Iterable

from patchbench.edits.values import BadEdit
from patchbench.limits import EDIT_SEARCH_CHARS, PATCH_BYTES
from patchbench.text import terminated

OPENING_FENCE = re.compile(r"(`{3,}+|~{3,}+)[^`]*+")
QUOTED_CHARS = 100


def split_lines(text: str) -> list[str]:
    # Not str.splitlines, which also breaks at form feeds and U+2028; Python and git do not.
    return terminated(text).split("\n")[:-1]


def unfenced(text: str) -> str:
    """The text without one Markdown fence around the whole of it."""
    first, _, rest = text.strip().partition("\n")
    body, newline, last = rest.rpartition("\n")
    opening, last = OPENING_FENCE.fullmatch(first), last.strip()
    if opening and len(last) >= 3 and set(last) == set(opening[1]):
        return body + newline
    return text


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def quote(text: str) -> str:
    return repr(text[:QUOTED_CHARS]) + ("..." if len(text) > QUOTED_CHARS else "")


def check_size(what: str, texts: Iterable[str], limit: int = PATCH_BYTES) -> None:
    room = limit
    for text in texts:
        room -= len(text) if len(text) > room else len(text.encode(errors="surrogatepass"))
        if room < 0:
            raise BadEdit(f"{what} is over the limit of {limit:,} bytes. Send less text.")


class BoundedSearch:
    """Searches on a budget, since many parts times large files would take quadratic time."""

    def __init__(self) -> None:
        self._left = EDIT_SEARCH_CHARS

    def spend(self, chars: int) -> None:
        self._left -= chars + 100  # Looking into an empty file is work too.
        if self._left < 0:
            raise BadEdit(
                "The edit has too many parts for files of this size. Name the path of each part, "
                "or send fewer parts or whole files."
            )

    def first_two(self, needle: str, text: str) -> list[int]:
        """Where `needle` first occurs, and where it next does, even if the two overlap."""
        self.spend(len(text))
        first = text.find(needle)
        if first < 0:
            return []
        second = text.find(needle, first + 1)
        return [first] if second < 0 else [first, second]
