"""The diff in a reply, in fences or among its prose."""

import re
from collections.abc import Sequence

from patchbench.prompts.markdown import DIFF_START, Block
from patchbench.prompts.programs import SENTENCE
from patchbench.prompts.strings import HEREDOC


def fenced_diff(blocks: Sequence[Block]) -> str:
    diffs = [block for block in blocks if block.is_diff or _is_codex_patch(block.text)]
    if diffs and re.search(r"(?i)\bfinal\b", diffs[-1].intro):
        diffs = diffs[-1:]
    parts = []
    for block in diffs:
        text = block.text.lstrip("\n")
        if not DIFF_START.match(text) and "\n@@" not in text:
            text = "@@\n" + text
        if text.startswith("@@") and (path := block.label):
            text = f"--- {path}\n+++ {path}\n{text}"
        parts.append(text)
    return "".join(dict.fromkeys(parts))


def bare_diff(lines: list[str]) -> str | None:
    start = next((at for at, line in enumerate(lines) if DIFF_START.match(line)), None)
    if start is None:
        return None
    if _is_codex_patch(lines[start]) and "*** End Patch" in lines[start:]:
        return "\n".join(lines[start : len(lines) - lines[::-1].index("*** End Patch")])
    if not any(line.startswith("@@") for line in lines):
        return None
    heredoc = HEREDOC.search(lines[start - 1]) if start else None
    for stop in range(start + 1, len(lines)):
        if heredoc and lines[stop] == heredoc[1]:
            return "\n".join(lines[start:stop])
        if not lines[stop - 1] and lines[stop][:1].isupper() and SENTENCE.match(lines[stop]):
            if not any(line.startswith(("@@", "+")) for line in lines[stop:]):
                return "\n".join(lines[start:stop])
            break
    return "\n".join(lines[start:])


def _is_codex_patch(text: str) -> bool:
    return text.lstrip("\n").startswith("*** Begin Patch")
