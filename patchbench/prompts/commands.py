"""Requests that are not code: a line such as `READ: path`, and commands for the shell."""

import re
from collections.abc import Sequence

from patchbench.models import PatchBenchAction
from patchbench.prompts.markdown import SHELL, Block

# Unless it is written exactly as taught, the path needs a dot or a slash, so that prose is not one.
READ = re.compile(r"(?:READ: ++|(?i:read)\**+(?::\**+ *+| ++)(?=\S*?[./]\w))`?([^\s`*]++)[`*]*+")
SEARCH = re.compile(r"(?:(?i:search)\**+:\**+|SEARCH) ++(\S.*+)")
GIVE_UP = re.compile(r"(?i)(?:I )?give[ _-]?up[.!`*]*+")
SUBMIT = re.compile(
    r"(?:SUBMIT|submit)[.!`*]*+|echo ['\"]?COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT.*+"
)
LEAD = re.compile(r"(?i)[\s>*-]*+(?:action\**+:\**+ *+)?")
LINE_CHARS = 1000
BEGIN, END = "*** Begin Patch", "\n*** End Patch"
# What may stand around a patch in a command that only applies it.
BEFORE_PATCH = re.compile(
    r"\s*+(?:cd (?:\.|\S*/testbed)/? *+(?:&&|\n)\s*+)?apply_?patch\b[^\n;&|]*+\s*+"
)
AFTER_PATCH = re.compile(r"""['"]?\s*+(?:[A-Z_]++\s*+)?""")

NO_SHELL = (
    "There is no shell here, and no tool 'bash' or 'submit', so nothing was run. Send the "
    "corrected file in a ```python block, SEARCH/REPLACE blocks or a diff, or one line: "
    "READ: path, SEARCH: text, or GIVE UP."
)


def line_action(line: str, shell: bool) -> PatchBenchAction | None:
    if len(line) > LINE_CHARS:
        return None
    line = LEAD.sub("", line, count=1).strip()
    if line.startswith("`"):
        line = line.strip("`")
    if read := READ.fullmatch(line):
        return PatchBenchAction(read=read[1].rstrip(".") or ".")
    if search := SEARCH.fullmatch(line):
        literal = search[1]
        wrapped = len(literal) > 2 and literal[0] in "`\"'" and literal[1:].endswith(literal[0])
        return PatchBenchAction(search=literal[1:-1] if wrapped else literal)
    if shell and SUBMIT.fullmatch(line):
        return PatchBenchAction(submit=True)
    return PatchBenchAction(give_up=True) if GIVE_UP.fullmatch(line) else None


def command_action(command: str, shell: bool) -> PatchBenchAction:
    """A command, or what it stands for: no `apply_patch` or `submit` program is installed."""
    before, begun, rest = command.partition(BEGIN)
    patch, ended, after = rest.rpartition(END)
    if ended and BEFORE_PATCH.fullmatch(before):
        if not shell:
            return PatchBenchAction(diff=begun + patch + ended)
        if AFTER_PATCH.fullmatch(after):
            return PatchBenchAction(diff=begun + patch + ended, grade=False)
        why = "apply_patch must be the only command in its block. Send the others afterwards."
        return PatchBenchAction(no_action=why)
    if not shell:
        return PatchBenchAction(no_action=NO_SHELL)
    if not command.strip() or "\0" in command or re.search("[\ud800-\udfff]", command):
        return PatchBenchAction(no_action="The command is empty, or holds what is not text.")
    if SUBMIT.fullmatch(command.strip()):
        return PatchBenchAction(submit=True)
    return PatchBenchAction(bash=command)


def commands_in(blocks: Sequence[Block]) -> list[str]:
    """The commands to run, each once. A transcript, with prompts and output, is only quoted."""
    commands = []
    for block in blocks:
        lines = block.text.strip("\n").split("\n")
        if not block.closed or not block.is_command or line_action(block.text, shell=False):
            continue
        if not lines[0].startswith("$ "):
            commands.append((block.language in SHELL, "\n".join(lines)))
        elif all(line.startswith("$ ") for line in lines):
            commands.append((block.language in SHELL, "\n".join(line[2:] for line in lines)))
    # Beside a block that is marked as shell, an unmarked one is quoted too.
    marked = [command for is_marked, command in commands if is_marked]
    return list(dict.fromkeys(marked or [command for _, command in commands]))
