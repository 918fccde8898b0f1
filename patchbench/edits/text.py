"""What every form of edit shares: clean text, paths that stay in the sources, bounded work."""

import re
from collections.abc import Iterable, Mapping

from patchbench.edits.values import BadEdit
from patchbench.limits import EDIT_SEARCH_CHARS, PATCH_BYTES
from patchbench.text import terminated

OPENING_FENCE = re.compile(r"(`{3,}+|~{3,}+)[^`]*+")
QUOTED_CHARS = 100
PATHS_NAMED = 8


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


def quote(text: str) -> str:
    return repr(text[:QUOTED_CHARS]) + ("..." if len(text) > QUOTED_CHARS else "")


def check_size(what: str, texts: Iterable[str]) -> None:
    room = PATCH_BYTES
    for text in texts:
        room -= len(text) if len(text) > room else len(text.encode(errors="surrogatepass"))
        if room < 0:
            raise BadEdit(f"{what} is over the limit of {PATCH_BYTES:,} bytes. Send less text.")


def find_source(name: str | None, sources: Mapping[str, str]) -> str:
    """The source that `name` means. Only a key of `sources` is ever returned."""
    if name is None:
        if len(sources) == 1:
            return next(iter(sources))
        problem = "This task has several source files, so the edit must name a path"
    elif (path := name.removeprefix("./")) in sources:
        return path
    else:
        problem = (
            f"{quote(name)} is not a source file of this task. Tests cannot be edited, and no file "
            "can be created"
        )
    basename = (name or "").rpartition("/")[2]
    likely = sorted(sources, key=lambda path: (path.rpartition("/")[2] != basename, path))
    more = f" and {len(likely) - PATHS_NAMED} more" if len(likely) > PATHS_NAMED else ""
    raise BadEdit(f"{problem}. You can edit: {', '.join(likely[:PATHS_NAMED])}{more}.")


class BoundedSearch:
    """Searches on a budget, since many parts times large files would take quadratic time."""

    def __init__(self) -> None:
        self._left = EDIT_SEARCH_CHARS

    def first_two(self, needle: str, text: str) -> list[int]:
        """Where `needle` first occurs, and where it next does, even if the two overlap."""
        self._left -= len(text) + 100  # Looking into an empty file is work too.
        if self._left < 0:
            raise BadEdit(
                "The edit has too many parts for files of this size. Name the path of each part, "
                "or send fewer parts or whole files."
            )
        first = text.find(needle)
        if first < 0:
            return []
        second = text.find(needle, first + 1)
        return [first] if second < 0 else [first, second]
