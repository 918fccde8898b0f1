"""A mined task's description: the commit's message without the fix, and the failure."""

import re
from collections.abc import Collection

from patchbench.backends.interface import definition
from patchbench.importers.mining.novelty import Novelty, squeezed
from patchbench.text import normalised, one_line, printable, shortened
from patchbench.verdict import Verdict

_MESSAGE_CHARS, _TESTS_NAMED = 3000, 5
_TELLING_CHARS = 10  # A shorter line of code is found in prose by chance.
_FENCED = re.compile(r"(?ms)^\s*(```|~~~).*?(^\s*\1|\Z)")
_TRAILER = re.compile(r"(?im)^\s*([\w-]+-(by|id)|bug|cc|pr|ticket|\(cherry picked)\b[: ].*")
# Each of these leads to the commit itself, for an agent that has seen the web.
_POINTER = re.compile(
    r"(?i)(\b(re|refs?|see( also)?|issue|pr|ticket|(fix|close|resolve)(e?[sd])?( issue)?)\b:? *)?"
    r"([\w/.-]*#\d+\b|\bgh-\d+|https?://\S+|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}\b)"
)
_LEFTOVERS = re.compile(
    r"(?m)(^| +)[(\[][ ,]*[)\]](?![\w`])|^[ ,.:;-]*$|^ *(--|[.:,]) +|[ ,]+(?=\.?$)"
)
_CODE = re.compile(r"`+([^`\n]+)`+")
_CLOSING = (
    "Change the sources so that these pass and no other test breaks. Hidden tests check the same "
    "change in other ways."
)


def told_message(message: str, novelty: Novelty, secrets: Collection[str]) -> str:
    """Without the lines that quote the fix, or that name a private helper or one of `secrets`."""
    text = _TRAILER.sub("", _FENCED.sub("", printable(normalised(message))))
    telling = [line for line in novelty.lines if len(line) >= _TELLING_CHARS]

    def gives_away(line: str) -> bool:
        spans = [
            squeezed(span)
            for span in _CODE.findall(line)
            if re.search(r"\w\S* *[=(<>\[]+ *\w", span)
        ]
        return (
            not {*secrets, *novelty.private}.isdisjoint(re.findall(r"\w+", line))
            or any(code in squeezed(line) for code in telling)
            or any(span in code for span in spans for code in novelty.lines)
        )

    kept = "\n".join(line for line in text.split("\n") if not gives_away(line))
    tidy = re.sub(r"\n{3,}", "\n\n", _LEFTOVERS.sub("", _POINTER.sub("", kept)))
    return shortened(tidy.strip(), _MESSAGE_CHARS)


def describe(message: str, baseline: Verdict, shown: Collection[str]) -> str:
    """`shown` holds the visible tests that the commit wrote, and that fail."""
    names = sorted(set(map(definition, shown)))
    lines = [f"- `{name}`" for name in names[:_TESTS_NAMED]]
    lines += [f"- and {len(names) - _TESTS_NAMED} more"] * (len(names) > _TESTS_NAMED)
    parts = [message, "\n".join(["These tests describe the change, and fail:", *lines])]
    parts += [f"One failure says: {one_line(why.headline)}" for why in baseline.failures[:1]]
    return "\n\n".join(filter(None, [*parts, _CLOSING]))
