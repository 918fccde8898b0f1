"""A model's reply as an action."""

import re
from collections.abc import Sequence

from patchbench.limits import REPLY_CHARS
from patchbench.models import PatchBenchAction
from patchbench.prompts import programs
from patchbench.prompts.markdown import DIFF_START, Block, split, without_thinking
from patchbench.prompts.search_replace import search_replace
from patchbench.prompts.structured import from_json
from patchbench.text import normalised

# Unless it is written exactly as taught, the path needs a dot or a slash, so that prose is not one.
READ = re.compile(r"(?:READ: ++|(?i:read)\**+(?::\**+ *+| ++)(?=\S*?[./]\w))`?([^\s`*]++)[`*]*+")
SEARCH = re.compile(r"(?:(?i:search)\**+:\**+|SEARCH) ++(\S.*+)")
GIVE_UP = re.compile(r"(?i)(?:I )?give[ _-]?up[.!`*]*+")
COMMAND_LEAD = re.compile(r"(?i)[\s>*-]*+(?:action\**+:\**+ *+)?")
COMMAND_CHARS = 1000
JSON_START = re.compile(r"^(?:[ \t]*+<tool_call>)?(\{)", re.MULTILINE)

CUT_OFF = "The reply was cut off {where}. Say less before the answer, or send a smaller edit."
NOTHING = (
    "The reply holds no action. Send code in a ```python block, SEARCH/REPLACE blocks or a diff, "
    "or one line: READ: path, SEARCH: text, or GIVE UP."
)


def parse_action(reply: str | None) -> PatchBenchAction:
    """Return the action in a model's reply. Never raises, and never runs or compiles the reply.

    Drafts inside `<think>` are skipped. Of several code blocks, the final whole program is taken.
    A reply that is cut off or holds no action gives `PatchBenchAction(no_action=why)`, which an
    environment counts as a `bad_edit`.
    """
    if not isinstance(reply, str) or not reply.strip():
        return PatchBenchAction(no_action=f"The reply is empty. {NOTHING.partition('. ')[2]}")
    if len(reply) > REPLY_CHARS:
        return PatchBenchAction(no_action=f"The reply is over {REPLY_CHARS:,} characters long.")
    text, unfinished = without_thinking(normalised(reply))
    if unfinished:
        return PatchBenchAction(no_action=CUT_OFF.format(where="while thinking"))
    return _action(text) or PatchBenchAction(no_action=NOTHING)


def _action(text: str) -> PatchBenchAction | None:
    if text.lstrip().startswith("{") and (action := from_json(text)):
        return action
    blocks, prose = split(text)
    if action := search_replace(text):
        return action
    if blocks and _is_cut_off(blocks):
        return PatchBenchAction(no_action=CUT_OFF.format(where="inside a code block"))
    short = [block.text for block in blocks if block.text.count("\n") == 1]
    commands = [action for line in (*prose, *short) if (action := _command(line))]
    code = [b for b in blocks if b.closed and programs.is_code(b) and not _command(b.text)]
    sources = [block for block in code if not programs.is_test(block)]
    diff = _diff(blocks) or (None if any(map(programs.is_program, code)) else _bare_diff(prose))
    if diff and not _ends_with_whole_program(blocks):
        return PatchBenchAction(diff=diff)
    if action := _json(blocks, "" if programs.bare_program(prose) else "\n".join(prose)):
        return action
    # Code before a closing request is quoted to explain it; prose before one is no program.
    if last := _command(text.rstrip().rpartition("\n")[2]):
        offered = any(programs.SAYS_FIXED.search(b.intro) for b in code if programs.is_program(b))
        if not offered:
            return commands[0] if commands else last
    if files := programs.whole_files(sources):
        return PatchBenchAction(files=files)
    if any(map(programs.is_program, sources)):
        return PatchBenchAction(patched_code=programs.final(sources).text)
    if program := programs.bare_program(prose):
        return PatchBenchAction(patched_code=program)
    if commands:
        return commands[0]
    return PatchBenchAction(patched_code=programs.final(sources).text) if sources else None


def _is_cut_off(blocks: Sequence[Block]) -> bool:
    """Whether the answer itself is unfinished, rather than an example that follows it."""
    last = blocks[-1]
    if last.closed:
        return False
    if not last.info and not last.text.strip() and not last.intro.endswith(":"):
        return False  # A stray closing fence.
    earlier = [block for block in blocks[:-1] if programs.is_program(block)]
    if last.is_diff or not (earlier or any(block.is_diff for block in blocks)):
        return True
    if last.text.strip() and (not programs.is_code(last) or programs.is_test(last)):
        return False
    return bool(last.label) or not (earlier and programs.is_usage(last, programs.final(earlier)))


def _ends_with_whole_program(blocks: Sequence[Block]) -> bool:
    for block in reversed(blocks):
        if block.is_diff:
            break
        if programs.is_program(block) and programs.SAYS_WHOLE.search(block.intro):
            return True
    # A diff after the program only sums up what changed.
    offered = (b for b in blocks if programs.is_program(b) and programs.SAYS_FIXED.search(b.intro))
    return any(programs.SAYS_WHOLE.search(block.intro) for block in offered)


def _diff(blocks: Sequence[Block]) -> str:
    diffs = [block for block in blocks if block.is_diff]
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


def _bare_diff(lines: list[str]) -> str | None:
    start = next((at for at, line in enumerate(lines) if DIFF_START.match(line)), None)
    if start is None or not any(line.startswith("@@") for line in lines):
        return None
    for stop in range(start + 1, len(lines)):
        if (
            not lines[stop - 1]
            and lines[stop][:1].isupper()
            and programs.SENTENCE.match(lines[stop])
        ):
            if not any(line.startswith(("@@", "+")) for line in lines[stop:]):
                return "\n".join(lines[start:stop])
            break
    return "\n".join(lines[start:])


def _json(blocks: Sequence[Block], prose: str) -> PatchBenchAction | None:
    texts = [b.text for b in blocks if b.text.lstrip().startswith("{")]
    if start := JSON_START.search(prose):
        texts.insert(0, prose[start.start(1) :])
    return next(filter(None, map(from_json, reversed(texts))), None)


def _command(line: str) -> PatchBenchAction | None:
    if len(line) > COMMAND_CHARS:
        return None
    line = COMMAND_LEAD.sub("", line, count=1).strip()
    if line.startswith("`"):
        line = line.strip("`")
    if read := READ.fullmatch(line):
        return PatchBenchAction(read=read[1].rstrip(".") or ".")
    if search := SEARCH.fullmatch(line):
        literal = search[1]
        wrapped = len(literal) > 2 and literal[0] in "`\"'" and literal[1:].endswith(literal[0])
        return PatchBenchAction(search=literal[1:-1] if wrapped else literal)
    return PatchBenchAction(give_up=True) if GIVE_UP.fullmatch(line) else None
