"""The names in a diff's headers, and the file that they mean."""

import codecs
import re
from collections.abc import Container

from patchbench.edits.scope import relative
from patchbench.edits.values import BadEdit

NOTHING = "/dev/null"
QUOTED = r'"(?:[^"\\]|\\.)*+"'
ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|[abfnrtv"\\])')
DATED = re.compile(r"(?<! ) ++\d{4}-\d\d-\d\d[ T]\d\d:.*|(?<=\.py) ++\(\w[\w ]*+\)$")
BACKUP_SUFFIXES = (".orig", ".old", ".new", ".bak")


def unquoted(name: str) -> str:
    """git puts an unusual name in quotes, with C's escapes for its bytes."""
    if not re.fullmatch(QUOTED, name):
        return name
    raw = name[1:-1].encode(errors="replace")
    return ESCAPE.sub(lambda e: codecs.escape_decode(e[0])[0], raw).decode(errors="replace")


def header_name(text: str) -> str:
    """The name after `---` or `+++`, without its date."""
    return unquoted(DATED.sub("", text.partition("\t")[0].strip(), count=1))


def git_names(text: str) -> tuple[str, str]:
    """The two names after `diff --git`, where a name may hold spaces and still have no quotes."""
    text = text.strip()
    if quoted := re.fullmatch(rf'({QUOTED}) (.+)|([^"]+) ({QUOTED})', text):
        return unquoted(quoted[1] or quoted[3]), unquoted(quoted[2] or quoted[4])
    middle = len(text) // 2
    if text[middle : middle + 1] == " ":
        return text[:middle], text[middle + 1 :]
    old, _, new = text.partition(" ")
    return old, new or old


def target(names: tuple[str, str], files: Container[str]) -> str:
    """The one file that a part is about, whichever copies of it were compared."""
    old, new = names
    if (old[:2] == "a/" or old == NOTHING) and (new[:2] == "b/" or new == NOTHING):
        given = [name[2:] for name in names if name != NOTHING]
    else:
        given = [n[2:] if n[:2] in ("a/", "b/") and n not in files else n for n in names]
    given = [_without_testbed(relative(name), files) for name in given if name != NOTHING]
    if len(set(given)) < 2:
        return given[0] if given else NOTHING
    originals = [n.rpartition(".")[0] if n.endswith(BACKUP_SUFFIXES) else n for n in given]
    existing = {name for name in originals if name in files}
    if len(existing) == 2:
        raise BadEdit(
            f"The diff renames {given[0]} to {given[1]}. Name the same file after --- and +++."
        )
    if existing:
        return existing.pop()
    # Two folders around one path, as in the output of `diff -ru before after`.
    shared: list[str] = []
    for before, after in zip(*(reversed(name.split("/")) for name in originals), strict=False):
        if before != after:
            break
        shared.append(before)
    return "/".join(reversed(shared)) or given[1]


def _without_testbed(path: str, files: Container[str]) -> str:
    """`git diff --no-index` writes /testbed/x.py as a/testbed/x.py."""
    return path if path in files else path.removeprefix("testbed/")
