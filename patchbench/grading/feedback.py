"""The text that an agent gets about a verdict. It says how many hidden checks fail, never which."""

from collections.abc import Mapping

from patchbench.limits import FAILING_TESTS_SHOWN, FAILURE_TEXT_CHARS
from patchbench.tasks.task import ONE_FILE_TESTS
from patchbench.text import printable
from patchbench.verdict import Checks

NAMES_A_HEADING = 3
_CUT_NOTE_CHARS = 80


def short_name(test: str) -> str:
    return test.removeprefix(f"{ONE_FILE_TESTS}::")


def _hidden_note(failing: Checks) -> str:
    count = len(failing.hidden) + len(failing.probes)
    if not count:
        return "No visible test fails, and every hidden check passes."
    fail = "check still fails" if count == 1 else "checks still fail"
    return f"No visible test fails, but {count} hidden {fail}."


def failing_tests(failing: Checks) -> str:
    names = sorted(map(short_name, failing.visible))
    lines = names[:FAILING_TESTS_SHOWN] or [_hidden_note(failing)]
    if len(names) > FAILING_TESTS_SHOWN:
        lines.append(f"... and {len(names) - FAILING_TESTS_SHOWN} more")
    return "\n".join(["FAILING TESTS:", *lines])


def failure_text(failing: Checks, why: Mapping[str, tuple[str, str]], stopped: str) -> str:
    """`why` is by visible test, or by file that did not import; like failures are merged."""
    alike: dict[str, list[str]] = {}
    for name in sorted(why):
        alike.setdefault(why[name][1], []).append(name)
    blocks = [f"The run ended early: {stopped}."] if stopped else []
    for rest, names in alike.items():
        heading = ", ".join(short_name(name)[:200] for name in names[:NAMES_A_HEADING])
        if len(names) > NAMES_A_HEADING:
            heading += f" and {len(names) - NAMES_A_HEADING} more"
        kind = "FAILED" if "::" in names[0] else "ERROR importing"
        blocks.append("\n".join(filter(None, [f"{kind} {heading}", why[names[0]][0], rest])))
    broken = tuple(name for name in why if "::" not in name)
    missing = [name for name in failing.visible - why.keys() if not name.startswith(broken)]
    if missing:
        blocks.append(f"{len(missing)} of the visible tests did not run, and so failed.")
    if not failing.visible:
        blocks.append(_hidden_note(failing))
    return _fit(blocks)


def _fit(blocks: list[str]) -> str:
    room = FAILURE_TEXT_CHARS - _CUT_NOTE_CHARS
    shown: list[str] = []
    for number, raw in enumerate(blocks):
        block = printable(raw[: 2 * FAILURE_TEXT_CHARS])
        if len(block) > room:
            start = [] if shown else [block[:room]]
            return "\n\n".join([*shown, *start, f"[cut: {len(blocks) - number} more failures]"])
        shown.append(block)
        room -= len(block) + 2
    return "\n\n".join(shown)
