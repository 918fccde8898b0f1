import ast
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import patchbench
from patchbench.forge.bugs.codebase import Codebase
from patchbench.forge.bugs.finding import blends_in, find_mutations
from patchbench.forge.bugs.kinds import KINDS
from patchbench.forge.bugs.mutations import plant, shuffled
from patchbench.syntax import outermost, parse
from patchbench.tasks.task import Project

EXAMPLES = {
    "wrong_boundary": ("return a  <  b", "return a  <=  b"),
    "flipped_comparison": ("return a not in b", "return a in b"),
    "wrong_operator": ("return (a // b)", "return (a / b)"),
    "off_by_one": ("return range(a + 1)", "return range(a)"),
    "wrong_connective": ("return a and b", "return a or b"),
    "dropped_condition": ("return [x for x in a if x]", "return [x for x in a]"),
    "dropped_negation": ("return not a", "return a"),
    "truthiness_for_none": ("return a is None", "return not a"),
    "dropped_guard": ("if not a:\n        return 0\n    return b", "return b"),
    "missed_update": ("a.append(b)\n    return a", "return a"),
    "overwritten_total": ("a += b", "a = b"),
    "swapped_arguments": ("return divmod(a,b)", "return divmod(b,a)"),
    "swapped_operands": ("return (a + 5) - b", "return b - (a + 5)"),
    "wrong_variable": ("return a.size, b.size", "return b.size, b.size"),
    "wrong_attribute": ("return self.x.n, self.y.n", "return self.y.n, self.y.n"),
    "flipped_flag": ("return g(strict=True)", "return g(strict=False)"),
    "wrong_function": ("return 'é'.join(a).lstrip()", "return 'é'.join(a).rstrip()"),
    "dropped_call": ("return g(abs(a))", "return g(a)"),
    "dropped_argument": ("return sorted(a, key=b)", "return sorted(a)"),
    "wrong_loop_exit": ("for x in a:\n        break", "for x in a:\n        continue"),
    "wrong_exception": ("raise KeyError(a)", "raise IndexError(a)"),
}


def program(body):
    method = f"def f(self, a, b):\n    {body}".replace("\n    ", "\n        ")
    return f"X = 1 <  2\nclass C:\n    {method}\n"


def mutants(text, kind=None):
    codebase = Codebase(Project({"m.py": text}, {}))
    found = (m for m in find_mutations(codebase) if kind in (None, m.kind))
    return [plant({"m.py": text}, [m])["m.py"] for m in found if blends_in(m, codebase)]


@pytest.mark.parametrize("kind", [kind.__name__ for kind in KINDS])
def test_each_kind_makes_its_slip_and_changes_nothing_else(kind):
    right, wrong = EXAMPLES[kind]
    assert program(wrong) in mutants(program(right), kind)


def test_a_dropped_statement_leaves_no_comment_or_gap():
    text = "def f(a):\n    a = g(a)\n\n    # a may be empty\n    if a:\n        return\n\n    h()\n"
    assert mutants(text, "dropped_guard") == ["def f(a):\n    a = g(a)\n\n    h()\n"]


def test_a_block_never_starts_with_the_gap_of_a_dropped_statement():
    text = "def f(a):\n    if a:\n        return\n\n    return a\n"
    assert mutants(text, "dropped_guard") == ["def f(a):\n    return a\n"]


def test_messages_annotations_and_logs_are_left_alone():
    text = "def f(a: L[1]):\n    log.info('%d', a + 1)\n    raise Oops(f'{a + 1}', a - 1)\n"
    assert mutants(text) == []


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("a += 1", 0),
        ("return sum(1 for _ in a)", 0),
        ("return a.pop(0)", 0),
        ("return a % 256", 0),
        ("return range(13)", 2),
        ("return a < 60", 2),
    ],
)
def test_only_a_number_that_could_be_miscounted_is_off_by_one(body, count):
    assert len(mutants(program(body), "off_by_one")) == count


def test_a_line_does_not_outgrow_the_file():
    line = "    return a < ".ljust(79, "b")
    assert mutants(f"def f(a):\n{line}\n", "wrong_boundary") == []
    assert len(mutants(f"def f(a):\n{line[:-1]}\n", "wrong_boundary")) == 1


@pytest.mark.parametrize(
    ("body", "left_alone"),
    [
        ("return a < b  # strictly", True),
        ("# Strictly less.\n    return a < b", True),
        ("if a < b:\n        # Strictly less.\n        g()", True),
        ("# About g.\n    g()\n\n    return a < b", False),
    ],
)
def test_code_that_a_comment_explains_is_left_alone(body, left_alone):
    assert (mutants(program(body), "wrong_boundary") == []) is left_alone


def test_a_file_that_does_not_parse_has_no_mutations():
    assert mutants("def f(:\n") == []


@pytest.fixture(scope="module")
def real():
    text = (Path(patchbench.__file__).parent / "forge" / "checks/scenarios.py").read_text("utf-8")
    return text, find_mutations(Codebase(Project({"m.py": text}, {})))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.data())
def test_a_mutation_changes_exactly_the_functions_that_it_names(real, data):
    text, mutations = real
    mutation = data.draw(st.sampled_from(mutations))
    before, after = (
        {name: ast.dump(node) for name, node in outermost(ast.parse(source))}
        for source in (text, plant({"m.py": text}, [mutation])["m.py"])
    )
    changed = {f"m.py::{name}" for name in before if before[name] != after[name]}
    assert changed == mutation.places


def test_the_seed_alone_decides_the_order(real):
    _, mutations = real
    assert shuffled(mutations, 1) == shuffled(mutations[::-1], 1) != shuffled(mutations, 2)


def test_threads_can_parse_at_once():
    class Litter:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            time.sleep(0.001)  # The collector runs this in the midst of a parse, and yields.

    def work(depth):
        Litter()
        return work(depth - 1) if depth else parse("x = [1, 2, 3]\n" * 500)

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(40)))
