"""Whole texts that are not what they seem: only a part of the file, or another file's."""

import re
from collections import Counter
from collections.abc import Mapping

from patchbench.edits.values import BadEdit

_CODE = r"(?:code|file|module|program|class|function|method|import|implementation|logic|body|line)"
# A line that stands for code: `...`, or a comment such as "# the rest is unchanged".
ELISION = re.compile(
    r"(?im)^[ \t]*+(?:[(\[]?(?:\.\.\.|…).*+|(?:#|//).{0,80}?(?:\.\.\.|…|\b(?:unchanged|omitted"
    r"|unmodified|untouched|snip|no changes?|as before|as[ -]is|(?:stays?|remains?) the same"
    rf"|same as (?:above|the original)|rest of|(?:existing|remaining|other|previous) {_CODE}"
    r"(?:e?s)?)\b).*+)"
)
_DEFINED = re.compile(r"^[ \t]{0,4}+(?:async def|def|class) (\w++)", re.MULTILINE)
_BOUND = re.compile(r"(?m)^(?:(\w++) *+[:=]|[ \t]*+(?:from \S++ )?import (\([^()]*+|[\w, ]++))")
_USED = re.compile(r"(?<![\w.])(\w++(?=[(\[]|\.\w)|[A-Z][A-Z_\d]++\b)")
NAMES_SHOWN = 5


def refuse_excerpt(path: str, text: str, files: Mapping[str, str]) -> None:
    """Raise BadEdit if `text` leaves out code of the file at `path` that is still needed."""
    old = files[path]
    marks = {*map(str.strip, ELISION.findall(text))} - {*map(str.strip, ELISION.findall(old))}
    if lost := _lost_names(path, text, files, bool(marks)):
        what = ", ".join(lost[:NAMES_SHOWN])
    elif marks and _code_lines(text) < _code_lines(old):
        what = "the lines that it leaves out"
    else:
        return
    raise BadEdit(
        f"The code is only part of {path}: as the whole file it would lose {what}. Nothing was "
        "changed. Send the whole file, or a SEARCH/REPLACE block for each change."
    )


def refuse_misplaced(path: str, text: str, untouched: Mapping[str, str]) -> None:
    """Raise BadEdit if a new file is plainly one of `untouched`, named without its folders."""
    for other, code in untouched.items():
        if other.endswith(f"/{path}") and {*_DEFINED.findall(text)} & {*_DEFINED.findall(code)}:
            raise BadEdit(
                f"There is no {path}, but {other} defines the same names. Give its whole path. "
                "Nothing was changed."
            )


def _lost_names(path: str, text: str, files: Mapping[str, str], says_so: bool) -> list[str]:
    """What `text` lacks, apart from imports and helpers that went together with their uses."""
    old = files[path]
    # A line such as `improt math` or `df f():` is a slip for the compiler to report.
    missing = _names(old) - _names(text) - set(re.findall(r"(?m)^\w++ ++(\w++)", text))
    still_used = missing & set(_USED.findall(text))
    uses = Counter(re.findall(r"\w+", old))
    gone = missing & set(_DEFINED.findall(old))
    helpers = {name for name in gone if not says_so and (uses[name] > 1 or name.startswith("_"))}
    for other, code in files.items():
        if helpers and other != path and other.endswith(".py"):
            helpers -= {name for name in helpers if name in code and not name.startswith("_")}
    return sorted(still_used | (gone - helpers))


def _names(text: str) -> set[str]:
    bound = (re.findall(r"\w+", name or imported) for name, imported in _BOUND.findall(text))
    return {*_DEFINED.findall(text), *(name for names in bound for name in names)} - {"as"}


def _code_lines(text: str) -> int:
    lines = map(str.strip, text.split("\n"))
    return sum(bool(line) and not line.startswith(("#", "...", "…")) for line in lines)
