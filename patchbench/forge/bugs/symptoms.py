"""What a task's failures show: its description, and whether they point at the bug."""

import builtins
import re
from collections.abc import Sequence

from patchbench.forge.bugs.mutations import Mutation
from patchbench.verdict import Verdict

STEPS = {"easy": 5, "medium": 8, "hard": 12}
_LITERAL = re.compile(r"""(?:'[^'\\`]*'|"[^"\\`]*"|True|False|None|[-\d.,:()\[\]{} ])+""")
_EXAMPLE_CHARS = 89


def is_named(function: str, baseline: Verdict) -> bool:
    """Whether a failing test's name, or the failure text, names the function."""
    owner, _, name = function.rpartition(".")
    shown = "\n".join([*baseline.failing.visible, baseline.output])
    if name in ("__init__", "__new__", "__post_init__") and owner:
        return _mentions(shown, owner.rpartition(".")[2]) or _mentions(shown, name)
    return _mentions(shown, name)


def _mentions(text: str, name: str) -> bool:
    """`parse_row` is named by `test_parse_row_empty`, `TestParseRow` and `in _parse_row`."""
    return bool(_words(name).strip()) and _words(name) in _words(text)


def _words(text: str) -> str:
    return f" {' '.join(re.findall(r'[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+', text)).lower()} "


def difficulty(bugs: int, named: bool) -> str:
    """`named` is whether the failures name the place of every bug."""
    return ("easy", "medium", "hard")[(bugs > 1) + (not named)]


def describe(baseline: Verdict, mutations: Sequence[Mutation]) -> str:
    """A bug report made of the failures alone; the mutations only keep names out of it."""
    failures = baseline.failures
    errors, kinds = {f.error for f in failures}, {f.kind for f in failures}
    crashes = sorted(e for e in errors - {"AssertionError", "NotImplementedError"} if _builtin(e))
    symptoms = {
        "some results are wrong": "assertion" in kinds,
        "an error that should be raised is not": "not_raised" in kinds,
        "part of it is unimplemented": "NotImplementedError" in errors,
        f"it raises {' or '.join(crashes)} unexpectedly": bool(crashes),
    }
    seen = [symptom for symptom, shown in symptoms.items() if shown] or ["it misbehaves"]
    report = f"This code has a regression, and {_count(baseline)}: {'; '.join(seen)}."

    places = [part for m in mutations for part in re.split(r"[./]", m.place.replace("::", "."))]
    for got, expected in ((f.got or "", f.expected or "") for f in failures):
        both = f"{got} {expected}"
        plain = _LITERAL.fullmatch(got) and _LITERAL.fullmatch(expected)
        telling = plain and len(both) <= _EXAMPLE_CHARS and got not in ("True", "False")
        if telling and not any(_mentions(both, place) for place in places):
            report += f" For instance, `{got}` and `{expected}` should be equal."
            break
    return f"{report} There may be several causes. Repair the sources."


def recounted(report: str, baseline: Verdict) -> str:
    """A report of `describe`'s, for the same bug among other tests."""
    return re.sub(r"\d+ visible tests? fails?", _count(baseline), report, count=1)


def _count(baseline: Verdict) -> str:
    count = len(baseline.failing.visible)
    return "1 visible test fails" if count == 1 else f"{count} visible tests fail"


def _builtin(name: str) -> bool:
    kind = getattr(builtins, name, None)
    return isinstance(kind, type) and issubclass(kind, Exception)
