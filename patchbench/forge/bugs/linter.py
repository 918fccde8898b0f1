"""Asks ruff, with every rule on, what it finds in a broken file and not in the right one."""

import json
import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

from ruff.__main__ import find_ruff_bin

from patchbench.errors import SandboxError
from patchbench.forge.bugs.scope import Splice

_SECONDS = 120
_RUFF = find_ruff_bin()  # Now, since two threads that first use `sysconfig` at once can fail.


@dataclass(frozen=True)
class Finding:
    rule: str
    message: str
    fix: tuple[Splice, ...]


def new_findings(path: str, right: str, broken: str) -> list[Finding]:
    """Where a finding has become more frequent, every instance of it."""
    before, after = _counts(path, right), defaultdict(list)
    for report in _reports(path, broken):
        after[_likeness(report)].append(report)
    new = [r for like, reports in after.items() if len(reports) > before[like] for r in reports]
    starts = list(accumulate((len(line) + 1 for line in broken.split("\n")), initial=0))

    def splice(edit: Any) -> Splice:
        ends = (edit["location"], edit["end_location"])
        start, end = (starts[each["row"] - 1] + each["column"] - 1 for each in ends)
        return Splice(start, end, edit["content"] or "")

    return [
        Finding(r["code"], r["message"], tuple(map(splice, r["fix"]["edits"] if r["fix"] else ())))
        for r in new
    ]


def formatted(code: str) -> str:
    return _ruff("format", "example.py", code)


@lru_cache(maxsize=256)
def _counts(path: str, text: str) -> Counter[tuple[str, str]]:
    return Counter(map(_likeness, _reports(path, text)))


def _likeness(report: Any) -> tuple[str, str]:
    """Without numbers, as in "too many branches (14 > 12)"."""
    if (
        report["code"] == "FURB118"
    ):  # It says "use `operator.add`" of `a + b`, and `sub` of `a - b`.
        return report["code"], ""
    return report["code"], re.sub(r"\d+", "", report["message"])


def _reports(path: str, text: str) -> Any:
    options = ["--select=ALL", "--preview", "--exit-zero", "--output-format=json"]
    return json.loads(_ruff("check", path, text, *options))


def _ruff(command: str, path: str, text: str, *options: str) -> str:
    # With --isolated and standard input, it reads no file of the project's or the user's.
    arguments = [_RUFF, command, "--isolated", "--no-cache", "--quiet", *options]
    done = subprocess.run(
        [*arguments, f"--stdin-filename={path}", "-"],
        input=text,
        capture_output=True,
        encoding="utf-8",
        timeout=_SECONDS,
        check=False,
    )
    if done.returncode:
        raise SandboxError(f"ruff could not {command} {path}: {done.stderr.strip()[-300:]}")
    return done.stdout
