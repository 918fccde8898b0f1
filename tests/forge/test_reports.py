"""The script in a report is run here by a plain Python, on the broken and on the right code."""

import random
import re
import subprocess
import sys

import pytest

from patchbench.building.recording import record_reference
from patchbench.forge.checks.probes import unsteady_functions
from patchbench.forge.reports.disturbing import disturbed
from patchbench.forge.reports.examples import find_examples
from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index
from patchbench.tasks.task import Project, SuiteSettings

REPORT = re.compile(r"^(`{3,})python\n(.*?)^\1\n\nExpected: (.*?)\nActual: (.*?)\n\n", re.S | re.M)


def shown(script, sources, folder):
    for path, text in sources.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    command = [sys.executable, "-B", "-S", "-X", "utf8", "-c", script]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def scripted_tasks():
    index = open_index()
    ids = [entry.id for entry in index.entries("train")]
    tasks = map(index.load, random.Random(0).sample(ids, 40))
    return [(task, found) for task in tasks if (found := REPORT.search(task.report))]


def test_a_report_shows_what_it_says_on_the_broken_and_on_the_right_code(tmp_path):
    scripted = scripted_tasks()
    assert len(scripted) >= 32
    for task, found in scripted:
        _, script, expected, actual = found.groups()
        for sources, said in (task.reference, expected), (task.sources, actual):
            done = shown(script, sources, tmp_path / task.id)
            if said.startswith("raises "):
                error = re.findall(r"^[\w.]+(?=:|$)", done.stderr, re.M)[-1]
                assert error.split(".")[-1] == said.split()[1].rstrip(":"), task.id
            else:
                assert done.returncode == 0, task.id
                assert said in ("no exception", done.stdout.strip()), task.id


def test_a_script_is_short_and_uses_nothing_private():
    for task, found in scripted_tasks():
        assert not re.search(r"\._[a-z]|import _|pytest", found[2]), task.id
        assert found[2].count("\n") <= 40, task.id


TESTS = b"""
import pytest
from tally import Tally, luck

@pytest.fixture
def tally():
    return Tally()

@pytest.mark.parametrize("n", [2])
def test_add(tally, n):
    tally.add(n)
    assert tally.total == n

def test_in_a_set(tally):
    assert len({tally, tally}) == 1

def test_hash(tally):
    assert hash(tally) == hash("tally")

def test_luck():
    assert 0 <= luck() < 1
"""
HIDDEN = b"from tally import Tally\ndef test_secret():\n    assert Tally().add(987) is None\n"
SOURCE = """
import random

class Tally:
    total = 0

    def add(self, n):
        self.total += n
        self.today = n

    def __hash__(self):
        return hash("tally")

def luck():
    return random.random()
"""


@pytest.fixture(scope="module")
def examples():
    settings = SuiteSettings(tests=("test_tally.py",), hidden_tests=("test_more.py",))
    files = {"test_tally.py": TESTS}, {"test_more.py": HIDDEN}
    project = Project({"tally.py": SOURCE}, *files, settings=settings)
    record, _ = record_reference(shared_grader(), project)
    assert record.checks.hidden
    return find_examples(shared_grader(), project, record.checks.visible)


def test_a_test_becomes_a_script_with_its_fixtures_and_parameters(examples):
    [example] = [each for each in examples if "n = 2" in each.text]
    assert "tally = Tally()\ntally.add(n)\ntally.total\n" in example.text
    assert ("value", "2", "") in example.outcomes


def test_no_example_comes_from_a_hidden_test_or_depends_on_chance(examples):
    assert not any("987" in each.text or "luck" in each.text for each in examples)


def test_an_object_may_be_hashed_in_an_example_but_its_hash_is_not_shown(examples):
    assert any("len({tally, tally})" in each.text for each in examples)
    said = {outcome.text for each in examples for outcome in each.outcomes}
    assert said <= {"", "None", "True", "1", "2"}


@pytest.mark.parametrize(
    ("code", "unsteady"),
    [("env.now", False), ("env.now()", True), ("datetime.now", True), ("Date.today", True)],
)
def test_a_field_called_now_is_not_the_clock(code, unsteady):
    project = Project({"a.py": f"def f(env):\n    return {code}\n"}, {})
    assert bool(unsteady_functions(project)) is unsteady


def texts_from(source, tests):
    project = Project(
        {"lib.py": source}, {"test_lib.py": tests}, settings=SuiteSettings(tests=("test_lib.py",))
    )
    record, _ = record_reference(shared_grader(), project)
    found = find_examples(shared_grader(), project, record.checks.visible)
    return {each.text: [outcome.text for outcome in each.outcomes] for each in found}


WITH_SETS = """
def count(words):
    return sum(len(word) for word in set(words))

def listed(words):
    return list(distinct(words))

def distinct(words):
    return set(words)

def bucket(word):
    return hash(word) % 1000
"""
ON_SETS = b"""
from lib import bucket, count, listed

def test_count():
    assert count(["a", "bc"]) == 3

def test_listed():
    assert "a" in listed(["a", "b"])

def test_bucket():
    assert bucket("a") in range(1000)
"""


def test_an_example_may_use_a_set_or_a_hash_but_never_shows_its_order_or_value():
    said = {text for outcomes in texts_from(WITH_SETS, ON_SETS).values() for text in outcomes}
    assert said == {"", "3", "True"}


def test_sources_that_cannot_be_disturbed_lose_only_their_doubtful_examples(monkeypatch):
    def too_new(text):
        return "def (:" if text.startswith("\ndef") else text

    monkeypatch.setattr("patchbench.forge.reports.examples.disturbed", too_new)
    source = WITH_SETS + "\ndef one():\n    return 1\n"
    tests = ON_SETS + b"\nfrom lib import one\ndef test_one():\n    assert one() == 1\n"
    texts = texts_from(source, tests)
    assert any("one()" in text for text in texts)
    assert not any("bucket(" in text or "count(" in text for text in texts)


@pytest.mark.parametrize("value", ["+".join("1" * 700), "0x" + "f" * 5000], ids=["sum", "number"])
def test_a_source_that_cannot_be_written_again_is_left_undisturbed(value):
    assert disturbed(f"TOTAL = {value}") is None


TABLES = b"""
import unittest
import pytest
from lib import Box, halve

ROWS = [(10, 5), (12, 6)]

@pytest.mark.parametrize("n, half", ROWS)
def test_named_rows(n, half):
    assert halve(object() and n) == half

class TestHalve(unittest.TestCase):
    table = {7: ([14, 15], "odd too")}

    def test_nested(self):
        for half, (numbers, _) in self.table.items():
            for n in numbers:
                with self.subTest(n=n):
                    self.assertEqual(halve(n), half)

def test_refusal():
    try:
        halve(-len("x"))
    except ValueError as error:
        assert "negative" in str(error)

def test_operator():
    for n in range(3, 4):
        assert n in Box(n)
"""
HALVE = """
def halve(n):
    if n < 0:
        raise ValueError("negative")
    return n // 2

class Box:
    def __init__(self, item):
        self.item = item

    def __contains__(self, item):
        return item == self.item
"""


@pytest.fixture(scope="module")
def from_tables():
    return texts_from(HALVE, TABLES)


@pytest.mark.parametrize(
    ("part", "said"),
    [
        ("n = 12\nhalf = 6\nhalve(object() and n)", "6"),
        ("n = 15\nhalve(n)", "7"),
        ("halve(-len('x'))", "ValueError"),
        ("3 in box", "True"),
    ],
)
def test_scripts_come_from_tables_subtests_try_blocks_and_operators(from_tables, part, said):
    assert any(part in text and said in outcomes for text, outcomes in from_tables.items())
