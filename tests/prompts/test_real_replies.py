"""Replies of the kinds that models and their scaffolds write, followed through to the files."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchbench.edits import BadEdit, apply
from patchbench.prompts import parse_action

HEAD = "import math\n\nFEE = 2\n\n\n"
BUY = "def buy(cost):\n    fee = FEE\n    return math.ceil(cost) - fee\n"
SELL = BUY.replace("buy", "sell")
FIXED_BUY = BUY.replace("- fee", "+ fee")
BROKEN, FIXED = f"{HEAD}{BUY}\n\n{SELL}", f"{HEAD}{FIXED_BUY}\n\n{SELL}"
PATH = "buggy_code.py"
HUNK = "@@ def buy(cost):\n-    return math.ceil(cost) - fee\n+    return math.ceil(cost) + fee"
PATCH = f"*** Begin Patch\n*** Update File: {PATH}\n{HUNK}\n*** End Patch"
CHANGE = f"<<<<<<< SEARCH\n{BUY}=======\n{FIXED_BUY}>>>>>>> REPLACE"
DRAFT = f"<<<<<<< SEARCH\nFEE = 2\n=======\nFEE = 3\n>>>>>>> REPLACE\n```python\n{BUY}```\n"


def block(text, language="python"):
    return f"```{language}\n{text.rstrip()}\n```"


def after(reply, before=BROKEN):
    return apply(parse_action(reply).as_edit(), {PATH: before})[PATH]


def refusal(reply):
    with pytest.raises(BadEdit) as refused:
        after(reply)
    return str(refused.value)


COMMANDS = [
    "ls -la",
    "cd /testbed && grep -rn fee .",
    "PYTHONPATH=. pytest -q",
    "# Look first\nnl -ba buggy_code.py | sed -n 1,9p",
    "sed -i 's/- fee/+ fee/' buggy_code.py",
    f"cat > check.py <<'EOF'\n{BUY}EOF",
    f'python3 -c "\n{BUY}print(buy(1))"',
    "./runtests.sh",
    f"edit 6:8\n{FIXED_BUY}end_of_edit",
    "mypy --strict buggy_code.py",
    "DEBUG=1 mypy buggy_code.py",
]
QUOTES = [
    "math.ceil(cost) - fee",
    "return math.ceil(cost) + fee",
    "    fee = FEE\n    return math.ceil(cost) + fee",
    "fee = FEE",
    "class attributes are shared by all",
    "AssertionError: 3 != 7",
]
ELISIONS = [
    "# ... rest of the file unchanged ...",
    "# (existing code)",
    "# sell stays the same",
    "# other functions omitted",
    "...",
    "# …",
    "def sell(cost):\n    ...",
    "def sell(cost):\n    # same as before\n    pass",
]
SAID = [
    "Here you are:\n{}",
    "Only this changes:\n{}",
    "{}\nEverything else stays as it is.",
    "Replace the `buy` function with:\n{}",
    "In buggy_code.py:\n{}",
]
INTROS = st.sampled_from(
    ["", "THOUGHT: I need more.\n\n", f"{PATH}\n", f"Here is the new {PATH}:\n"]
)
FENCES = st.sampled_from(["", "python", "bash", "text"])
NO_FILE = st.one_of(
    st.builds(lambda a, b, c: a + block(b, c), INTROS, st.sampled_from(COMMANDS + QUOTES), FENCES),
    st.builds(str.__add__, INTROS, st.sampled_from(COMMANDS + QUOTES)),
    st.builds(
        lambda intro, head, elision: intro + block(f"{head}{FIXED_BUY}\n\n{elision}"),
        INTROS,
        st.sampled_from(["", HEAD]),
        st.sampled_from(ELISIONS),
    ),
    st.builds(str.format, st.sampled_from(SAID), st.sampled_from([block(FIXED_BUY), FIXED_BUY])),
    st.builds(lambda text: block(f"The fee {text}", ""), st.text("abc =:.(", max_size=20)),
)


@settings(max_examples=600)
@given(NO_FILE, st.sampled_from(["", "\n", "<|im_end|>"]))
def test_no_command_excerpt_or_prose_replaces_a_file(reply, end):
    assert re.search(
        "Send the whole file|Send a whole file|Send the corrected", refusal(reply + end)
    )


@pytest.mark.parametrize(
    "code",
    [
        FIXED,
        FIXED.replace("def sell(cost):", "def sell(cost)"),
        FIXED.replace("import", "improt"),
        FIXED.replace("    fee = FEE", "    # The fee is unchanged...\n    fee = FEE"),
        FIXED + '\nHELP = """\n<think>\n<<<< SEARCH me\n<tool_call>\n</think>x<|im_end|>\n"""\n',
        "cat = 1\n" + FIXED,
        "def buy(cost):\n    return cost + 2\n\n\ndef sell(cost):\n    return cost - 2\n",
    ],
)
@pytest.mark.parametrize("words", ["{}", *SAID])
def test_an_honest_whole_file_is_taken_whatever_is_said_of_it(code, words):
    assert after(words.format(block(code))) == code


def test_a_helper_may_go_together_with_its_use():
    before = "def half(x):\n    return x / 3\n\n\ndef mean(a, b):\n    return half(a + b)\n"
    code = "def mean(a, b):\n    return (a + b) / 2\n"
    assert after(f"The fixed function:\n{block(code)}", before) == code


@pytest.mark.parametrize(
    "thinking",
    [
        "[THINK]{}[/THINK]",
        "<seed:think>{}</seed:think>",
        "◁think▷{}◁/think▷",
        "<|begin_of_thought|>\n{}<|end_of_thought|>\n<|begin_of_solution|>\n",
        "<|START_THINKING|>{}<|END_THINKING|><|START_RESPONSE|>",
        "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
        "analysis{}assistantfinal",
        "<|channel>thought\n{}<channel|>",
        "Let me see.\n<scratchpad>\n{}</scratchpad>\n",
        "<Thinking>{}it's so</Thinking>Here's the fix:\n",
        "{}[/THINK]",
    ],
)
def test_a_draft_in_any_thinking_tags_is_not_applied(thinking):
    assert after(thinking.format(f"Perhaps\n{DRAFT}") + block(FIXED)) == FIXED


def test_thinking_may_follow_the_answer_but_not_be_cut_off():
    assert after(f"{block(FIXED)}\n<reasoning>\n{DRAFT}</reasoning>") == FIXED
    assert after(f"[REASONING]\nThe sign.\n[ANSWER]\n{block(FIXED)}") == FIXED
    assert "while thinking" in refusal(f"[THINK]Perhaps\n{DRAFT}")


@pytest.mark.parametrize("answer", [block(FIXED), CHANGE, PATCH, FIXED])
@pytest.mark.parametrize(
    "token",
    [
        "<|im_end|>\n<|endoftext|>",
        "</s>",
        "<|eot_id|>",
        "<\uff5cend▁of▁sentence\uff5c>",
        "<eos><pad>",
    ],
)
def test_an_end_token_is_no_part_of_the_answer(answer, token):
    assert after(answer + token) == FIXED


def test_a_turn_that_is_made_up_after_the_end_token_is_not_read():
    assert after(f"{block(FIXED)}<|im_end|>\n<|im_start|>user\n{DRAFT}") == FIXED


def tags(form, arguments):
    return "".join(form.format(*argument) for argument in arguments.items())


NOTATIONS = {
    "hermes": lambda n, a: f"<tool_call>\n{json.dumps({'name': n, 'arguments': a})}\n</tool_call>",
    "qwen": lambda n, a: (
        f"<tool_call>\n<function={n}>\n"
        + tags("<parameter={}>\n{}\n</parameter>\n", a)
        + "</function>\n</tool_call>"
    ),
    "invoke": lambda n, a: (
        f'<minimax:tool_call>\n<invoke name="{n}">\n'
        + tags('<parameter name="{}">{}</parameter>\n', a)
        + "</invoke>\n</minimax:tool_call>"
    ),
    "dsml": lambda n, a: (
        f'<!DSML!invoke name="{n}">\n'
        + tags('<!DSML!parameter name="{}" string="true">{}</!DSML!parameter>\n', a)
        + "</!DSML!invoke>"
    ).replace("!", "\uff5c"),
    "glm": lambda n, a: (
        f"<tool_call>{n}\n"
        + tags("<arg_key>{}</arg_key>\n<arg_value>{}</arg_value>\n", a)
        + "</tool_call>"
    ),
    "llama": lambda n, a: f"<function={n}>{json.dumps(a)}</function>",
    "mistral": lambda n, a: f"[TOOL_CALLS]{n}[ARGS]{json.dumps(a)}",
    "mistral's list": lambda n, a: f"[TOOL_CALLS] {json.dumps([{'name': n, 'arguments': a}])}",
    "deepseek": lambda n, a: (
        f"<!tool▁call▁begin!>function<!tool▁sep!>{n}\n```json\n{json.dumps(a)}\n```<!tool▁call▁end!>"
    ).replace("!", "\uff5c"),
    "kimi": lambda n, a: (
        f"<|tool_call_begin|>functions.{n}:0<|tool_call_argument_begin|>"
        f"{json.dumps(a)}<|tool_call_end|>"
    ),
    "harmony": lambda n, a: (
        f"<|start|>assistant<|channel|>commentary to=functions.{n} "
        f"<|constrain|>json<|message|>{json.dumps(a)}<|call|>"
    ),
    "openai": lambda n, a: block(
        json.dumps({"tool_calls": [{"function": {"name": n, "arguments": json.dumps(a)}}]}), "json"
    ),
}
CALLS = [
    ("write", {"path": PATH, "text": FIXED}),
    ("write_file", {"file_path": f"/testbed/{PATH}", "content": FIXED}),
    ("edit", {"edits": json.dumps([{"search": BUY, "replace": FIXED_BUY}])}),
    (
        "str_replace_editor",
        {"command": "str_replace", "path": PATH, "old_str": BUY, "new_str": FIXED_BUY},
    ),
    ("apply_patch", {"input": PATCH}),
    ("bash", {"command": f"apply_patch <<'EOF'\n{PATCH}\nEOF"}),
]


@pytest.mark.parametrize("family", NOTATIONS)
def test_tool_calls_are_read_in_each_notation_and_none_is_lost(family):
    call = NOTATIONS[family]
    for name, arguments in CALLS:
        assert after(f"I'll fix it.\n{call(name, arguments)}") == FIXED, name
    fix, fee = call(*CALLS[3]), call("edit", {"search": "FEE = 2", "replace": "FEE = 3"})
    assert after(f"{fix}\n{fee}") == FIXED.replace("FEE = 2", "FEE = 3")
    assert "2 different tool calls" in refusal(f"{fix}\n{call('read', {'path': PATH})}")
    assert "cut off" in refusal(f"{fix}\n{call(*CALLS[0]).partition('def sell')[0]}")
    assert "only part" in refusal(call("write", {"path": PATH, "text": f"{FIXED_BUY}# ...\n"}))


@pytest.mark.parametrize(
    "reply",
    [
        block(f"apply_patch <<'EOF'\n{PATCH}\nEOF", "bash"),
        f'apply_patch <<"PATCH"\n{PATCH}\nPATCH\nThat should do it.',
        json.dumps({"cmd": ["apply_patch", PATCH]}),
        json.dumps({"command": ["bash", "-lc", f"apply_patch <<EOF\n{PATCH}\nEOF"]}),
        f"<|channel|>commentary to=functions.apply_patch<|message|>{PATCH}<|call|>",
        block(f"diff -u {PATH} fixed.py\n--- {PATH}\n+++ fixed.py\n{HUNK}", ""),
        "".join(f"\x1b[31m{line}\x1b[m\n" for line in HUNK.split("\n")),
        CHANGE.replace("<<<<<<<", "-------").replace(">>>>>>>", "+++++++"),
        CHANGE.replace("SEARCH\n", "SEARCH\n:start_line:6\n-------\n"),
        CHANGE.replace("SEARCH", "ORIGINAL").replace("REPLACE", "UPDATED"),
        f"<<<< SEARCH\n{BUY}====\n{FIXED_BUY}>>>> REPLACE",
        f"<write_to_file>\n<path>{PATH}</path>\n<content>\n{FIXED}</content>\n</write_to_file>",
        f"{PATH}\n<source>\n{FIXED}</source>",
    ],
)
def test_an_edit_is_found_in_the_forms_of_other_scaffolds(reply):
    assert after(reply) == FIXED


@pytest.mark.parametrize(
    "reply",
    [
        f"<search>\n{BUY}</search>\n<replace>\n{FIXED_BUY}</replace>",
        block(f"<<<<<<< HEAD\n{BUY}=======\n{FIXED_BUY}>>>>>>> updated"),
        f"**SEARCH:**\n{block(BUY)}\n**REPLACE:**\n{block(FIXED_BUY)}",
        f"<tool_use>\n<name>write</name>\n<text>\n{FIXED}</text>\n</tool_use>",
    ],
)
def test_an_unknown_notation_is_not_taken_for_python_and_a_known_one_is_taught(reply):
    assert re.search("(cannot be read|not known) here.*SEARCH", refusal(reply))


@pytest.mark.parametrize("path", ["pkg/a.py", "/testbed/pkg/a.py", "pkg/rates.json"])
@pytest.mark.parametrize(
    "form",
    ["{}\n<source>\n{}\n</source>", "<replace_in_file>\n<path>{}</path>\n<diff>\n{}\n</diff>"],
)
def test_a_path_holds_across_a_tag(path, form):
    assert parse_action(form.format(path, CHANGE)).edits[0].path == path
