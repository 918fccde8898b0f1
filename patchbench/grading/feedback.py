"""The text that an agent gets about a verdict. It says how hidden checks fail, never which."""

from collections import Counter
from collections.abc import Iterator, Mapping

from patchbench.backends.interface import Outcomes
from patchbench.failure import Failure
from patchbench.limits import FAILING_TESTS_SHOWN, FAILURE_TEXT_CHARS
from patchbench.tasks.task import ONE_FILE_TESTS
from patchbench.text import printable, shortened
from patchbench.verdict import Checks, Verdict

NAMES_A_HEADING = 3
MESSAGE_CHARS = 1200
_CUT_NOTE_CHARS = 80

_HOW = {
    "assertion": "with a wrong result",
    "wrong_answer": "with a wrong result",
    "exception": "with an unexpected exception",
    "missing_module": "with an unexpected exception",
    "not_raised": "with no exception where one is due",
    "stopped": "out of time",
}
_OTHERWISE = "in another way"

_Block = tuple[str, Failure | None]  # a paragraph, and the failure that it shows


def short_name(test: str) -> str:
    return test.removeprefix(f"{ONE_FILE_TESTS}::")


def _hidden_note(failing: Checks) -> str:
    count = len(failing.hidden) + len(failing.probes)
    if not count:
        return "No visible test fails, and every hidden check passes."
    fail = "check still fails" if count == 1 else "checks still fail"
    return f"No visible test fails, but {count} hidden {fail}."


def _hidden_details(failing: Checks, at_start: Checks, kinds: Mapping[str, str]) -> Iterator[str]:
    """Only counts and fixed words, since a patch that has seen a hidden case chooses its kind."""
    new = failing - at_start
    for checks, when in (
        (failing - new, "Failing from the start"),
        (new, "Broken by your changes"),
    ):
        names = checks.hidden | checks.probes
        counts = Counter(_HOW.get(kinds.get(name, ""), _OTHERWISE) for name in names)
        if counts:
            yield f"{when}: {', '.join(f'{counts[how]} {how}' for how in sorted(counts))}."


def failing_tests(failing: Checks) -> str:
    names = sorted(map(short_name, failing.visible))
    lines = names[:FAILING_TESTS_SHOWN] or [_hidden_note(failing)]
    if len(names) > FAILING_TESTS_SHOWN:
        lines.append(f"... and {len(names) - FAILING_TESTS_SHOWN} more")
    return "\n".join(["FAILING TESTS:", *lines])


def verdict_of(outcomes: Outcomes, failing: Checks, at_start: Checks | None = None) -> Verdict:
    """Failures that differ only in the test's own frame are shown once.

    `at_start` are the checks that the broken code fails. While a task is built there are none.
    """
    failures = outcomes.failures
    alike: dict[tuple[str, ...], list[str]] = {}
    for name in sorted(failures):
        alike.setdefault(tuple(_lines(failures[name])[1:]), []).append(name)
    blocks: list[_Block] = []
    if outcomes.stopped:
        blocks.append((f"The run ended early: {outcomes.stopped}.", None))
    for names in alike.values():
        heading = ", ".join(short_name(name)[:200] for name in names[:NAMES_A_HEADING])
        if len(names) > NAMES_A_HEADING:
            heading += f" and {len(names) - NAMES_A_HEADING} more"
        kind, first = "FAILED" if "::" in names[0] else "ERROR importing", failures[names[0]]
        blocks.append(("\n".join(filter(None, [f"{kind} {heading}", *_lines(first)])), first))
    broken = tuple(name for name in failures if "::" not in name)
    missing = [name for name in failing.visible - failures.keys() if not name.startswith(broken)]
    if missing:
        blocks.append((f"{len(missing)} of the visible tests did not run, and so failed.", None))
    if not failing.visible:
        details = _hidden_details(failing, at_start, outcomes.kinds) if at_start else ()
        blocks.append(("\n".join([_hidden_note(failing), *details]), None))
    texts, shown = zip(*_fit(blocks), strict=True)
    return Verdict(outcomes.status, failing, "\n\n".join(texts), tuple(filter(None, shown)))


def _lines(failure: Failure) -> list[str]:
    """In pytest's short style, which models know. The first is the outermost frame, or empty."""
    frames = [f"{f.path}:{f.line}: in {f.function}\n    {f.source}" for f in failure.frames]
    if failure.frames_cut:
        frames.insert(2, f"[{failure.frames_cut} frames cut]")
    message = failure.summary + (f"\ncaused by {failure.cause}" if failure.cause else "")
    marked = [f"E   {line}" for line in shortened(message, MESSAGE_CHARS).split("\n")]
    return [*(frames or [""]), *marked]


def _fit(blocks: list[_Block]) -> Iterator[_Block]:
    room = FAILURE_TEXT_CHARS - _CUT_NOTE_CHARS
    for number, (raw, failure) in enumerate(blocks):
        text = printable(raw[: 2 * FAILURE_TEXT_CHARS])
        if len(text) > room:
            if not number:
                yield text[:room], failure
            yield f"[cut: {len(blocks) - number} more failures]", None
            return
        yield text, failure
        room -= len(text) + 2
