"""Tool calls that reach us as text, in the notations of the model families."""

import json
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

from patchbench.models import KINDS

_NAME = r"[\w.-]{1,80}+"
_BAR = "[|\uff5c]"
_PREFIX = rf"(?:\w++:|{_BAR}DSML{_BAR})?"
# Markup that names the tool. Its arguments follow, as JSON or as tags.
NAMED = re.compile(
    rf"""<{_PREFIX}(?:function=|(?:invoke|function|tool) name=)["']?({_NAME})["']?>"""  # Qwen
    rf"|<tool_call>\s*+({_NAME})\s*+(?=<arg_key>|</tool_call>)"  # GLM
    rf"|\[TOOL_CALLS\]({_NAME})(?:\[CALL_ID\]\w++)?(?:\[ARGS\])?"  # Mistral
    rf"|<{_BAR}tool.call.begin{_BAR}>\s*+(?:function<{_BAR}tool.sep{_BAR}>)?({_NAME})"  # DeepSeek
    rf"(?::\d++)?\s*+(?:<{_BAR}\S{{1,40}}?{_BAR}>)?(?:\s*+```json)?"  # and Kimi
    rf"|(?:assistant|commentary|analysis) to=({_NAME})[^\n{{]{{0,80}}?(?:<\|message\|>|(?={{))"
    r"|<(write_to_file|read_file|execute_command)>"  # Cline
)
# Markup that only announces calls, or a line that opens with JSON.
UNNAMED = re.compile(
    r"(?:<(?:tool_call|function_call|toolcall|tools)>|\[TOOL_CALLS\]|<\|(?:python_tag|tool_call)\|>)"
    r"\s*+(?=[\[{])|^(?=\{|\[\s*+\{)",
    re.MULTILINE,
)
START = re.compile(f"{NAMED.pattern}|{UNNAMED.pattern}", re.MULTILINE | re.IGNORECASE)
ARGUMENT = re.compile(
    rf"""\s*+(?:<({_PREFIX}parameter)(?:=| name=)["']?({_NAME})[^>\n]{{0,80}}+>"""
    rf"|<arg_key>({_NAME})</arg_key>\s*+<(arg_value)>|<(path|content|command)>)"
)
CALL_END = re.compile(r"\s*+(?:</|\Z)")
# Any trace of a call, for one whose notation is unknown.
MARKUP = re.compile(
    rf"(?im)^[ \t]*+(?:<{_PREFIX}{_BAR}?(?:tool.?(?:call|use|code)|function|invoke)|\[TOOL_CALLS\])"
)
_DECODER = json.JSONDecoder(strict=False)
MOST_TRIES = 200  # Each may read to the end of the reply, and each call is compared with the rest.


@dataclass(frozen=True, slots=True)
class Call:
    name: str | None  # None where the arguments are an action's own fields
    arguments: Any  # None if they are cut off or malformed


def find_calls(text: str, code_lines: Container[int]) -> Iterator[Call]:
    """The calls that start outside `code_lines`, in order."""
    at = counted = line = tries = 0
    while start := START.search(text, at):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        at = max(start.end(), start.start() + 1)
        if line in code_lines or text[start.start() - 1 : start.start()] in ("`", '"', "'"):
            continue
        if (tries := tries + 1) > MOST_TRIES:
            yield Call(None, None)
            return
        if name := next(filter(None, start.groups()), None):
            arguments, at = _arguments(text, start.end())
            yield Call(name.rpartition(".")[2], arguments)
            continue
        value, end = _json(text, start.end())
        at = max(at, end)
        opening = text[start.end() : start.end() + 200]
        if value is not None:
            found = list(_calls_in(value))
            tries += len(found)
            yield from found if tries <= MOST_TRIES else [Call(None, None)]
        elif start[0] or any(f'"{key}"' in opening for key in (*KINDS, "arguments")):
            yield Call(None, None)


def _json(text: str, at: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, at)
    except (ValueError, RecursionError):
        return None, at


def _arguments(text: str, at: int) -> tuple[Any, int]:
    opening = text[at : at + 40]
    at += len(opening) - len(opening.lstrip())
    if text.startswith("{", at):
        return _json(text, at)
    if text.startswith("*** Begin Patch", at):  # gpt-oss sends a patch with no JSON around it.
        end = text.find("\n*** End Patch", at)
        return (None, len(text)) if end < 0 else ({"patch": text[at : end + 1]}, end)
    arguments = {}
    while argument := ARGUMENT.match(text, at):
        tag = argument[1] or argument[4] or argument[5]
        end = text.find(f"</{tag}>", argument.end())
        if end < 0:
            return None, len(text)
        value = text[argument.end() : end]
        # Qwen's and Cline's templates put each value on lines of its own.
        if value.startswith("\n") and (argument[5] or " name=" not in argument[0]):
            value = value[1:].removesuffix("\n")
        arguments[argument[2] or argument[3] or tag] = value
        at = end + len(f"</{tag}>")
    return (arguments if CALL_END.match(text, at) else None), at


def _calls_in(value: Any) -> Iterator[Call]:
    if isinstance(value, dict) and isinstance(value.get("tool_calls"), list):
        value = value["tool_calls"]
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, dict):
            continue
        for wrapper in ("action", "function"):
            item = item[wrapper] if isinstance(item.get(wrapper), dict) else item
        name = item.get("name", item.get("tool"))
        given = [item[key] for key in ("arguments", "parameters", "input", "args") if key in item]
        if isinstance(name, str) and given:
            yield Call(name.rpartition(".")[2], given[0])
        elif "*** Begin Patch" in str(item.get("cmd") or item.get("command")):
            yield Call("bash", item)
        elif "*** Begin Patch" in str(item.get("input") or item.get("patch")):
            yield Call("apply_patch", item)
        elif item.keys() & set(KINDS):
            yield Call(None, item)
