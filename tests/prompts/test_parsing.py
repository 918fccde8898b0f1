import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchbench.edits import apply
from patchbench.limits import REPLY_CHARS
from patchbench.prompts import parse_action

HELPER = "def _half(x):\n    return x / 2\n"
GOOD = f"import math\n\n\n{HELPER}\n\ndef area(r):\n    return _half(math.tau) * r * r\n"
DRAFT = GOOD.replace("r * r", "r")
DOCUMENTED = '"""Use it so:\n\n```python\narea(2)\n```\n"""\n' + GOOD
DIFF = "--- a/m.py\n+++ b/m.py\n@@ -1 +1 @@\n-a\n+b\n"


def block(text, language="python"):
    return f"```{language}\n{text}```\n"


def fields(reply):
    return parse_action(reply).model_dump(exclude_defaults=True)


AFTERWORDS = [
    "",
    "That squares the radius.\n",
    "Use it so:\n" + block("print(area(2))\n"),
    "Try:\n" + block("def main():\n    print(area(2))\n\nmain()\n"),
    "A test:\n" + block("def test_area():\n    assert area(0) == 0\n" * 9),
    "**test_code.py**\n" + block("from buggy_code import area\n\nassert area(1)\n"),
    "It prints:\n" + block("12.56\n", ""),
    block(">>> area(2)\n12.56\n"),
    block("pytest -q\n", "bash"),
    "The key part:\n" + block(HELPER),
    "The original was:\n" + block(DRAFT),
    "It returns:\n" + block('{"area": 3}\n', "json"),
]
FOREWORDS = [
    "",
    "The radius isn't squared.\n\n",
    f"<think>\nMaybe:\n{block(DRAFT)}No. ```python\n</think>\n",
    f"Maybe:\n{block(DRAFT)}READ: x.py\nNo, it's wrong.</think>",
    f"Your code:\n{block(DRAFT)}should be:\n",
    f"This line is wrong:\n{block('    return r')[:-4]}\n```\nSo:\n",
    f"{block(DRAFT)}Replace the buggy version with:\n",
    "To make test_code.py pass:\n",
    "### buggy_code.py\n",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(FOREWORDS),
    st.sampled_from([GOOD, DOCUMENTED, GOOD + 'TAG = "<think>a</think>b"\n']),
    st.sampled_from(["python", "py", "", "Python"]),
    st.lists(st.sampled_from(AFTERWORDS), max_size=3),
    st.sampled_from(["\n", "\r\n"]),
)
def test_the_final_whole_program_is_taken(before, code, language, after, newline):
    reply = before + block(code, language) + "".join(after)
    assert fields(reply.replace("\n", newline)) == {"patched_code": code}


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"Here is the fix:\n\n{GOOD}\nThis squares the radius.",
        f"{GOOD}```",
        f"Sure: ```python\n{GOOD}```",
        f"```python\n{GOOD.rstrip()}```",
        f"~~~python\n{GOOD}~~~",
        f"<answer>\n{block(GOOD)}</answer>",
        "1. Replace it:\n" + "".join("   " + line for line in block(GOOD).splitlines(True)),
        block(GOOD) + "Example:\n```python\nprint(area(",
        block('def f():\n    """An excerpt\n') + "Fixed:\n" + block(GOOD),
        block(DIFF, "diff") + "The full file:\n" + block(GOOD),
        "The complete fixed file:\n" + block(GOOD) + "What changed:\n" + block("-a\n+b\n", "diff"),
        "Original:\n" + block(GOOD + "def unused():\n    pass\n") + "Now:\n" + block(GOOD),
        json.dumps({"thought": "easy", "patched_code": GOOD}),
        "Done.\n" + block(json.dumps({"action": {"patched_code": GOOD}}) + "\n", "json"),
    ],
)
def test_a_program_is_found_however_it_is_wrapped(reply):
    assert fields(reply) == {"patched_code": GOOD}


@pytest.mark.parametrize("code", [DOCUMENTED, GOOD + "\nLOW, HIGH = 1, 2\n"])
def test_bare_code_is_kept_whole(code):
    assert fields(code) == {"patched_code": code}


@pytest.mark.parametrize(
    "reply",
    [
        f"```python\n{GOOD[:40]}",
        f"Yours:\n{block(DRAFT)}Mine:\n```python\nimport math\n",
        f"Yours:\n{block(DRAFT)}Mine:\n```python\n{GOOD[:-9]}",
        f"Yours:\n{block(DRAFT)}Mine:\n```",
        f"<think>\n{block(DRAFT)}But wait",
        f"```diff\n{DIFF}",
        "m.py\n<<<<<<< SEARCH\na\n=======\nb",
        '{"patched_code": "def f(',
        f"a.py\n{block(GOOD)}b.py\n```python\nx = area(",
    ],
)
def test_a_reply_that_is_cut_off_is_named_as_such(reply):
    assert "cut off" in parse_action(reply).no_action


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        (None, "empty"),
        (" \n", "empty"),
        ("I would read the code and search for the bug.", "no action"),
        (f"<think>{block(GOOD)}</think>", "no action"),
        (block("def test_area():\n    assert area(1)\n"), "no action"),
        ('{"read": 3}', "read"),
        ('{"read": "a.py", "give_up": true}', "exactly one"),
        ('{"name": "bash", "arguments": {}}', "no tool 'bash'"),
        ("<<<<<<< SEARCH\na\n>>>>>>> REPLACE", "needs one line"),
        pytest.param("x" * (REPLY_CHARS + 1), "characters long", id="too long"),
    ],
)
def test_a_reply_with_no_action_says_why(reply, why):
    assert why in parse_action(reply).no_action


@pytest.mark.parametrize(
    "reply",
    [
        DIFF,
        f"The fix:\n{DIFF}\nThis swaps the letter.",
        f"Yours:\n{block(DRAFT)}Change:\n{block(DIFF, 'diff')}",
        block(DIFF, ""),
        "In `m.py`:\n" + block("-a\n+b\n", "diff"),
        block(DIFF.replace("+b", "+c"), "diff") + "No. The final diff:\n" + block(DIFF, "diff"),
    ],
)
def test_a_diff_is_taken_fenced_or_bare(reply):
    assert apply(parse_action(reply).as_edit(), {"m.py": "a\n"}) == {"m.py": "b\n"}


def test_search_replace_blocks_keep_their_paths():
    def change(old, new):
        return f"<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n"

    heading = "Example\n=======\n```\n"
    reply = (
        "**pkg/a.py**\n"
        + block(change("a\n", "b\n") + change(heading, heading + "c\n"))
        + block("pkg/b.py\n" + change("d\n", ""), "")
        + "And its caller:\n"
        + change("e\n", "f\n")
    )
    assert [(edit.path, edit.search, edit.replace) for edit in parse_action(reply).edits] == [
        ("pkg/a.py", "a\n", "b\n"),
        ("pkg/a.py", heading, heading + "c\n"),
        ("pkg/b.py", "d\n", ""),
        (None, "e\n", "f\n"),
    ]


@pytest.mark.parametrize(
    "label",
    [
        "{}\n```python\n",
        "### File: `{}`\n\n```python\n",
        "Here is the new {}:\n```python\n",
        "```python {}\n",
        "```python:{}\n",
        '```python title="{}"\n',
    ],
)
def test_whole_files_are_taken_by_their_labels(label):
    files = {"pkg/__init__.py": "LIMIT = 3\n", "pkg/geo.py": GOOD}
    reply = "".join(label.format(path) + text + "```\n" for path, text in files.items())
    assert fields(reply + AFTERWORDS[2] + AFTERWORDS[5]) == {"files": files}


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("READ: pkg/a.py", {"read": "pkg/a.py"}),
        ("Read carefully.\nREAD: pkg", {"read": "pkg"}),
        ("Let me look.\n\n**READ:** `pkg/__init__.py:10-20`", {"read": "pkg/__init__.py:10-20"}),
        ("Action: read a.py\nREAD: b.py", {"read": "a.py"}),
        (block("READ: a.py\n", ""), {"read": "a.py"}),
        (f"This looks odd:\n{block(HELPER)}`SEARCH: _half(`", {"search": "_half("}),
        ('SEARCH: "x * *"', {"search": "x * *"}),
        ("I cannot find it.\nGIVE UP", {"give_up": True}),
        (
            '<tool_call>\n{"name": "read", "arguments": {"path": "a.py"}}\n</tool_call>',
            {"read": "a.py"},
        ),
        ('{"search": "a", "replace": "b"}', {"edits": [{"search": "a", "replace": "b"}]}),
    ],
)
def test_requests_are_read_as_models_decorate_them(reply, action):
    assert fields(reply) == action


PIECES = [
    *("```", "```python", "```diff", "~~~", "\n", "\n", "\n", " ", '"""', "'", "\\", "#", "\0"),
    *("<think>", "</think>", "<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE", "def f():", "a.py"),
    *("@@", "+", "--- a", "READ: ", "SEARCH: ", "\ud800", "{", "}", '{"files": {"\ud800": '),
    *('{"edits": [', '{"name": "edit", "arguments": ', '"x"', "1", "]", ":", "\f"),
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_reply_gives_one_action(reply):
    assert len(fields(reply).keys() - {"path"}) == 1


def test_json_nested_past_the_stack_is_no_action():
    assert parse_action('{"edits": ' + "[" * 100_000).no_action
