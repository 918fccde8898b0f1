"""A model's reply as an action. Each reader looks for one form, and the first to find it wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from patchbench.edits.excerpts import ELISION
from patchbench.limits import REPLY_CHARS
from patchbench.models import PatchBenchAction
from patchbench.prompts import programs
from patchbench.prompts.call_syntax import MARKUP, find_calls
from patchbench.prompts.calls import action_of
from patchbench.prompts.commands import BEGIN, command_action, commands_in, line_action
from patchbench.prompts.fenced_diffs import bare_diff, fenced_diff
from patchbench.prompts.markdown import DIFF_START, Block, lone_path, split, starts_as_code
from patchbench.prompts.search_replace import HOW, search_replace
from patchbench.prompts.tokens import without_thinking
from patchbench.text import normalised, uncoloured

CUT_OFF = "The reply was cut off {where}. Say less before the answer, or send a smaller edit."
FORMS = (
    "Send a whole file in a ```python block, SEARCH/REPLACE blocks or a diff, or one line: "
    "READ: path, SEARCH: text, or GIVE UP."
)
SHELL_FORMS = "Send one command in a ```bash block, or the line SUBMIT when you are done."
TWO_THINGS = "The reply holds {}, so nothing was done. Send one at a time."


def parse_action(reply: str | None, *, shell: bool = False) -> PatchBenchAction:
    """Return the action in a model's reply. Never raises, and never runs or compiles the reply.

    Drafts inside thinking tags are skipped. Of several code blocks, the final whole program is
    taken. With `shell`, a fenced command is a `bash` action and a line SUBMIT is a `submit`.
    A reply that cannot be read for sure gives `PatchBenchAction(no_action=why)`, which an
    environment counts as a `bad_edit`.
    """
    forms = SHELL_FORMS if shell else FORMS
    if not isinstance(reply, str) or not reply.strip():
        return _refusal(f"The reply is empty. {forms}")
    if len(reply) > REPLY_CHARS:
        return _refusal(f"The reply is over {REPLY_CHARS:,} characters long.")
    reply = uncoloured(reply) if "\n\x1b[" in reply else reply  # a diff pasted from a terminal
    text, unfinished = without_thinking(normalised(reply))
    if unfinished:
        return _refusal(CUT_OFF.format(where="while thinking"))
    parsed = _Reply(text, *split(text), shell)
    readers = (_tool_calls, _shell, _replacements, _cut_off, _diff, _markup, _code, _command)
    action = next(filter(None, (read(parsed) for read in readers)), None)
    if action is None:
        return _refusal(f"The reply holds no action. {forms}")
    if shell and action.no_action:
        # A task may have a single step, which a slip in the form of a command should not spend.
        return PatchBenchAction(no_action=action.no_action, grade=False)
    texts = [action.patched_code or "", *(action.files or {}).values()]
    if any(text and ELISION.search(text) for text in texts):
        action.metadata["maybe_excerpt"] = True
    return action


@dataclass(frozen=True)
class _Reply:
    text: str
    blocks: list[Block]
    prose: list[str]
    shell: bool

    @cached_property
    def requests(self) -> list[PatchBenchAction]:
        """What the lines such as `READ: path` ask for."""
        short = [block.text for block in self.blocks if block.text.count("\n") == 1]
        return [a for line in (*self.prose, *short) if (a := line_action(line, self.shell))]

    @cached_property
    def sources(self) -> list[Block]:
        code = (block for block in self.blocks if block.closed and programs.is_code(block))
        return [block for block in code if not programs.is_test(block)]

    @cached_property
    def replacements(self) -> PatchBenchAction | None:
        return search_replace(self.text)


def _refusal(why: str) -> PatchBenchAction:
    return PatchBenchAction(no_action=why)


def _tool_calls(reply: _Reply) -> PatchBenchAction | None:
    if starts_as_code(reply.text.split("\n")) and not reply.blocks:
        return None
    is_call = ("{", "[", "<tool", "<func", "<invoke")
    code = (block for block in reply.blocks if not block.first_line.lstrip().startswith(is_call))
    calls = list(find_calls(reply.text, {line for block in code for line in block.lines}))
    if not calls:
        return None
    # JSON that names no tool may be only data that an edit or an explanation shows.
    unnamed = all(call.name is None for call in calls)
    if unnamed and reply.replacements and not reply.text.lstrip().startswith("{"):
        return None
    action = action_of(calls, reply.shell)
    is_data = unnamed and action.no_action and any(map(programs.is_program, reply.sources))
    return None if is_data else action


def _shell(reply: _Reply) -> PatchBenchAction | None:
    """Code beside a command or SUBMIT is taken as quoted, unless it is plainly an edit."""
    commands = commands_in(reply.blocks)
    if not reply.shell:
        patches = [command_action(c, shell=False) for c in commands if BEGIN in c]
        diffs = [patch.diff for patch in patches if patch.diff]
        return PatchBenchAction(diff="\n".join(diffs)) if diffs else None
    if reply.blocks and not reply.blocks[-1].closed and reply.blocks[-1].text.strip():
        return _refusal(CUT_OFF.format(where="inside a code block"))
    actions = [command_action(command, shell=True) for command in commands]
    submits = [request for request in reply.requests if request.submit]
    if submits and not any(action.submit for action in actions):
        actions.append(submits[0])
    if len(actions) > 1:
        what = "a command and SUBMIT" if submits else f"{len(actions)} blocks of commands"
        return _refusal(TWO_THINGS.format(what))
    if not actions:
        return None
    is_edit = reply.replacements or any(
        (block.is_diff and DIFF_START.match(block.text))
        or (programs.is_program(block) and (submits or lone_path(block.intro)))
        for block in reply.blocks
    )
    if is_edit:
        return _refusal(TWO_THINGS.format(f"code and {'SUBMIT' if submits else 'a command'}"))
    return actions[0]


def _replacements(reply: _Reply) -> PatchBenchAction | None:
    return reply.replacements


def _cut_off(reply: _Reply) -> PatchBenchAction | None:
    if reply.blocks and _is_cut_off(reply.blocks):
        return _refusal(CUT_OFF.format(where="inside a code block"))
    return None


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


def _diff(reply: _Reply) -> PatchBenchAction | None:
    has_program = any(map(programs.is_program, reply.sources))
    diff = fenced_diff(reply.blocks) or (None if has_program else bare_diff(reply.prose))
    if not diff or programs.is_given_whole(reply.blocks):
        return None
    return PatchBenchAction(diff=diff)


def _markup(reply: _Reply) -> PatchBenchAction | None:
    """An edit or a call in a notation that we do not know. The code in it is no whole file."""
    prose = programs.outside_strings(reply.prose)
    if MARKUP.search(prose):
        return _refusal(f"The tool call is in a form that cannot be read here. {FORMS}")
    texts = [programs.outside_strings(block.text.split("\n")) for block in reply.sources]
    if any(map(programs.EDIT_MARKER.search, [prose, *texts])):
        return _refusal(f"The markers around the edit are not known here. {HOW}")
    return None


def _code(reply: _Reply) -> PatchBenchAction | None:
    sources = reply.sources
    whole = [block for block in sources if programs.is_program(block)]
    # Code before a closing request is quoted to explain it, unless it is offered as the fix.
    ends_with_request = line_action(reply.text.rstrip().rpartition("\n")[2], reply.shell)
    if ends_with_request and not any(programs.SAYS_FIXED.search(block.intro) for block in whole):
        return reply.requests[0] if reply.requests else ends_with_request
    chosen = programs.whole_files(sources)
    if chosen:
        action = PatchBenchAction(files={path: block.text for path, block in chosen.items()})
    elif only := programs.only_file(sources, reply.prose, definitions_only=bool(reply.requests)):
        action, chosen = PatchBenchAction(patched_code=only.text), {"": only}
    else:
        return None
    if programs.may_be_excerpt(chosen.values(), reply.prose):
        action.metadata["maybe_excerpt"] = True
    return action


def _command(reply: _Reply) -> PatchBenchAction | None:
    if reply.requests:
        return reply.requests[0]
    commands = commands_in(reply.blocks)
    return command_action(commands[0], reply.shell) if commands else None
