import inspect

import pytest

from patchbench import PatchBenchAction, tools
from patchbench.integrations.trl import RepairEnvironment
from patchbench.prompts.structured import from_call
from patchbench.service.tools import LISTING


def arguments_of(schema):
    """Their names, with a question mark on each that may be left out."""
    required = schema.get("required", ())
    return [name + "?" * (name not in required) for name in schema["properties"]]


def test_mcp_offers_its_released_tools_and_arguments():
    released = {
        "read": ["path"],
        "search": ["text"],
        "edit": ["search", "replace", "path?"],
        "submit": ["code?", "path?"],
        "apply_diff": ["diff"],
        "give_up": [],
    }
    offered = {tool["name"]: arguments_of(tool["inputSchema"]) for tool in LISTING}
    assert {name: offered[name] for name in released} == released


def test_a_chat_model_is_offered_its_released_tools_and_arguments():
    functions = [tool.as_function()["function"] for tool in tools.FOR_CHAT]
    assert {each["name"]: arguments_of(each["parameters"]) for each in functions} == {
        "read": ["path"],
        "search": ["text"],
        "edit": ["edits"],
        "write": ["path", "text"],
        "give_up": [],
    }


@pytest.mark.parametrize("tool", tools.FOR_CHAT, ids=lambda tool: tool.name)
def test_a_chat_models_call_becomes_the_action_that_its_tool_defines(tool):
    edits = [{"path": "a.py", "search": "old", "replace": "new"}]
    given = {each.name: edits if each.items else each.name for each in tool.arguments}
    assert from_call(tool.name, given) == PatchBenchAction(**tool.action(given))


@pytest.mark.parametrize("tool", tools.FOR_TRAINERS, ids=lambda tool: tool.name)
def test_a_trainers_method_takes_and_describes_its_tools_arguments(tool):
    method = getattr(RepairEnvironment(), tool.name)
    names = [argument.name for argument in tool.arguments]
    assert list(inspect.signature(method).parameters) == names
    assert all(f"\n    {name}: " in inspect.getdoc(method) for name in names)
