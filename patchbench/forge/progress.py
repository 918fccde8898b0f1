"""What the forge tells its user: progress on standard error, and a summary at the end."""

import re
import sys
from collections import Counter, defaultdict
from posixpath import basename
from typing import Self

from tqdm import tqdm

from patchbench.backends.interface import ANYTHING
from patchbench.forge.bugs.target import TRAITS, Tally
from patchbench.forge.checks.prepare import Prepared
from patchbench.text import printable

_REASONS_SHOWN = 8
_FUNCTIONS_SHOWN = 12
_COLLECTS = re.compile(rb"^(def )?pytest_collect_file\b", re.MULTILINE)


class Progress:
    """A bar on a terminal, and a few plain lines in a log."""

    def __init__(self, program: str, count: int) -> None:
        self._program, self._count, self._kept = program, count, 0
        self._bar = tqdm(desc=program, total=count, unit="task", leave=False, disable=None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def announce(self, text: str) -> None:
        # Test names and errors are the project's text, which must not steer a terminal.
        tqdm.write(f"{self._program}: {printable(text, keep='')}", file=sys.stderr)

    def advance(self, tried: int) -> None:
        self._kept += 1
        self._bar.set_postfix_str(f"{tried} bugs tried", refresh=False)
        self._bar.update()
        if self._bar.disable and self._kept % max(10, self._count // 10) == 0:
            self.announce(f"{self._kept}/{self._count} tasks, {tried} bugs tried")

    def warn_of(self, ready: Prepared) -> None:
        checks = ready.record.checks
        self.announce(
            f"{len(checks.visible)} visible tests, {len(checks.hidden)} hidden tests, "
            f"{len(checks.probes)} probes"
        )
        if ready.project.needs:
            self.announce(
                "its tests use loopback, so it is graded only where there are user namespaces"
            )
        for path, data in ready.project.support.items():
            if basename(path) == "conftest.py" and _COLLECTS.search(data):
                self.announce(
                    f"{path} has a pytest_collect_file; tests that only it finds, such as a "
                    "README's examples, are not graded"
                )
        if ready.left_out:
            files = sum(name.endswith(".py") and "::" not in name for name in ready.left_out)
            counts = {"test": len(ready.left_out) - files, "whole test file": files}
            parts = [f"{n} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n]
            verb = "is" if len(ready.left_out) == 1 else "are"
            self.announce(f"{' and '.join(parts)} {verb} left out")
        by_reason = defaultdict(list)
        for name, why in ready.left_out.items():
            by_reason[why].append(name)
        # Real failures first: a skip is usually what the project meant.
        reasons = sorted(by_reason, key=lambda why: why.startswith(("Skipped", "XFailed")))
        for why in reasons[:_REASONS_SHOWN]:
            first, *rest = by_reason[why]
            others = f" and {len(rest)} more" if rest else ""
            self.announce(f"left out {first}{others}: {why}.")
        if rest_count := sum(len(by_reason[why]) for why in reasons[_REASONS_SHOWN:]):
            self.announce(f"left out {rest_count} more tests, which forge.jsonl lists")
        if ready.unchecked:
            shown, more = ready.unchecked[:_FUNCTIONS_SHOWN], ready.unchecked[_FUNCTIONS_SHOWN:]
            unless = ", unless in a subprocess" if ANYTHING in (ready.record.coverage or {}) else ""
            others = f" and {len(more)} more, which forge.jsonl lists" if more else ""
            self.announce(f"without them nothing checks {', '.join(shown)}{others}{unless}")
        elif ready.left_out:
            self.announce("no function was found that only those tests check")


def summary(name: str, tally: Tally) -> str:
    total = tally.kept.total()
    lines = [f"{name}: kept {total} tasks, from {tally.tried} bugs tried"]
    if total:
        lines += [f"  {_listed(tally.kept)}", f"  {_listed(tally.splits)}"]
        for trait in TRAITS:
            lines.append(
                f"  {tally.traits[trait]:5} ({tally.traits[trait] / total:4.0%}) have {trait}"
            )
    lines += [f"  {count:5} dropped: {why}" for why, count in tally.dropped.most_common()]
    return "\n".join(lines)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())
