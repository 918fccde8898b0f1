"""Search and replace, where each search must match exactly one place."""

from collections.abc import Mapping, Sequence

from patchbench.edits.scope import Scope
from patchbench.edits.text import BoundedSearch, indent_of, quote
from patchbench.edits.values import BadEdit, Replacement
from patchbench.text import normalised, terminated

Place = tuple[str, int]


def apply_replacements(items: Sequence[Replacement], scope: Scope) -> dict[str, str]:
    """Return the new text of each file that `items` touch."""
    if not items:
        raise BadEdit("The list of edits is empty. Give at least one search with its replacement.")
    written: dict[str, str] = {}
    finder = BoundedSearch()
    for number, item in enumerate(items, 1):
        search, replace = normalised(item.search), normalised(item.replace)
        paths = list(scope.sources) if item.path is None else [scope.writable(item.path)]
        texts = {
            path: written[path] if path in written else terminated(scope.files[path])
            for path in paths
            if path in written or path in scope.files
        }
        if item.path is not None and not search.strip() and not texts.get(paths[0]):
            written[paths[0]] = replace  # This is how aider's format creates a file.
            continue
        if item.path is not None and not texts:
            raise scope.missing(paths[0])
        places = _places(search, texts, finder)
        if why := _why_not(search, replace, places, texts):
            raise BadEdit(f"Edit {number} of {len(items)} {why} Nothing was changed.")
        path, at = places[0]
        written[path] = texts[path][:at] + replace + texts[path][at + len(search) :]
    return written


def _means_whole_lines(search: str) -> bool:
    return search.endswith("\n") or search.startswith(("  ", "\t"))


def _places(search: str, texts: Mapping[str, str], finder: BoundedSearch) -> list[Place]:
    """A line as it is written wins over the end of a longer or deeper one."""
    for lead in ("\n", "") if _means_whole_lines(search) else ("",):
        places = [
            (path, at)
            for path, text in texts.items()
            for at in finder.first_two(lead + search, lead + text)
        ]
        if places:
            return places
    return []


def _why_not(search: str, replace: str, places: Sequence[Place], texts: Mapping[str, str]) -> str:
    if not search:
        return "has an empty search text. Copy the lines to replace from the file."
    if len(places) == 1:
        path, at = places[0]
        text = texts[path]
        lead = text[text.rfind("\n", 0, at) + 1 : at]
        if not (lead and _means_whole_lines(search) and _breaks_line(lead, search, replace)):
            return ""
        line = lead + search.partition("\n")[0]
        return (
            f"matches only the end of the line {quote(line)} in {path}. Copy whole lines, and "
            "give both texts the indentation that the file has."
        )
    if places:
        first, second = (f"{p}:" + str(texts[p].count("\n", 0, at) + 1) for p, at in places[:2])
        return (
            f"matches more than one place ({first} and {second}). Add neighbouring lines to the "
            "search text until it matches only one."
        )
    where = next(iter(texts)) if len(texts) == 1 else "any source file"
    if search.strip() and any(search.rstrip("\n") in text for text in texts.values()):
        last = search.rstrip("\n").rpartition("\n")[2]
        return f"stops within a line of {where}, after {quote(last)}. Copy whole lines."
    squeezed = "".join(search.split())
    if any(squeezed in "".join(text.split()) for text in texts.values()):
        return f"matches in {where} only if whitespace is ignored. Copy the indentation exactly."
    return f"matches nothing in {where}: {quote(search)}. Copy the text from the current file."


def _breaks_line(lead: str, search: str, replace: str) -> bool:
    """Whether a match that starts after `lead` would leave code where its writer did not mean."""
    if (lead[-1] + search[0]).replace("_", "a").isalnum():
        return True  # It starts inside a name.
    if search.endswith("\n") and not replace.endswith("\n"):
        return True  # The next line would be joined to `lead`.
    if "\n" in search.strip("\n"):
        return False  # Its later lines matched as they are indented, and so will the new ones.
    first, *later = replace.split("\n")
    indents = [indent_of(line) for line in later if line.strip()]
    if not indents:
        return False
    # New lines that were indented to match the search would land outside their block.
    depth = indent_of(lead + search)
    opens_block = first.rstrip().endswith(":")
    return search[0].isspace() or min(indents) < depth or indents[0] < depth + opens_block
