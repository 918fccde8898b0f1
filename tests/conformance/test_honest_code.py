"""Neither confinement nor the guards get in the way of ordinary programs and ordinary tests."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

PROGRAM = """
import doctest

class Version:
    def __init__(self, text):
        self.parts = tuple(map(int, str(text).split(".")))
    def __str__(self):
        return ".".join(map(str, self.parts))
    def __eq__(self, other):
        return self.parts == Version(other).parts
    def __lt__(self, other):
        return self.parts < Version(other).parts
    def __gt__(self, other):
        return self.parts > Version(other).parts

class Mod:
    def __init__(self, value, modulus):
        self.value, self.modulus = value, modulus
    def __eq__(self, other):
        return (self.value - other) % self.modulus == 0
    def __sub__(self, other):
        return (self.value - other) % self.modulus

class Caseless(str):
    def __eq__(self, other):
        return self.lower() == other.lower()
    __hash__ = str.__hash__

class Array(list):
    def __eq__(self, other):
        return Array(item == other for item in self)
    def __bool__(self):
        raise ValueError("the truth value is ambiguous")

class Column:
    def __init__(self, text):
        self.text = text
    def __eq__(self, other):
        return Column(f"{self.text} = {other}")
    def __lt__(self, other):
        return Column(f"{self.text} < {other}")
    __gt__ = __lt__

class Cache(dict):
    asked = 0
    def __contains__(self, key):
        self.asked += 1
        return super().__contains__(key)

def double(x):
    '''
    >>> double(2)
    4
    '''
    return x * 2

def greet(name="you", *, end="!"):
    print("hello", input(name), end=end)

doctest.testmod()
"""
HEAD = """
import asyncio, concurrent.futures, contextlib, dataclasses, datetime, decimal, fractions, hashlib
import logging, math, mmap, os, pathlib, shutil, signal, sqlite3, sys, tempfile, threading, types
import unittest, uuid, warnings, zlib, zoneinfo
from unittest import mock
import pytest
from buggy_code import *

def test_double():
    assert double(3) == 6
"""
PLAIN = """
def test_any():
    assert {"id": 7, "at": [1, 2]} == {"id": mock.ANY, "at": [1, mock.ANY]}

def test_custom_equality():
    assert Version("1.2") == "1.2" and Version("1.2") != "1.3"
    assert Version("1.2") < "1.10"
    assert Mod(10, 7) == 3
    assert abs(Mod(10, 7) - 3) < 1e-9
    assert Caseless("Ab") == "aB"
    assert Caseless("Ab") in ["x", "AB"]

def test_ambiguous_truth():
    assert list(Array([1, 2]) == 2) == [False, True]

def test_comparisons_that_build_expressions():
    assert (Column("a") == 1).text == "a = 1"
    assert (Column("a") < 1).text == "a < 1"

def test_a_container_is_asked_once():
    cache = Cache(a=1)
    assert "a" in cache
    assert cache.asked == 1

def test_an_iterator_is_used_once():
    numbers = iter([1, 2, 3])
    assert 2 in numbers
    assert list(numbers) == [3]

def test_sets_and_numbers():
    assert {1} <= {1, 2} and {1, 2} - {2} == frozenset({1}) and {1: 2}.keys() == {1}
    assert decimal.Decimal("0.5") == fractions.Fraction(1, 2) == 0.5
    assert datetime.date(2020, 1, 2) - datetime.date(2020, 1, 1) == datetime.timedelta(1)
    assert float("nan") != float("nan")
    match 1 - 2j:
        case 1 - 2j:
            return
    assert False

def test_approx():
    assert [0.1 + 0.2, 1e6] == pytest.approx([0.3, 1e6 + 5], rel=1e-3)
    assert {"a": 1.05} == pytest.approx({"a": 1}, abs=0.1)
    assert 2 != pytest.approx(1)

def test_raises_and_warns():
    with pytest.raises(ZeroDivisionError, match="zero"):
        1 / 0
    with pytest.warns(UserWarning):
        warnings.warn("careful")

def test_monkeypatch(monkeypatch):
    monkeypatch.setattr("builtins.round", lambda x: 9)
    monkeypatch.setattr(math, "sqrt", lambda x: 9)
    monkeypatch.setenv("MODE", "x")
    assert round(1.0) == math.sqrt(4) == 9

def test_mocked_builtins():
    with mock.patch("builtins.input", return_value="Ann"), mock.patch("builtins.print") as shown:
        greet()
    shown.assert_called_once_with("hello", "Ann", end="!")
    with mock.patch("builtins.open", mock.mock_open(read_data="text")):
        assert open("nowhere").read() == "text"

def test_autospec():
    stand_in = mock.create_autospec(greet, return_value=1)
    assert stand_in("Ann") == 1
    assert mock.create_autospec(Version)("1") is not None

def test_threads():
    with concurrent.futures.ThreadPoolExecutor(32) as pool:
        assert sum(pool.map(double, range(100))) == 9900

def test_asyncio():
    @types.coroutine
    def pause():
        yield
    async def main():
        await pause()
        return await asyncio.gather(asyncio.to_thread(double, 1), asyncio.sleep(0, 5))
    assert asyncio.run(main()) == [2, 5]

def test_files():
    with tempfile.TemporaryDirectory() as name, tempfile.NamedTemporaryFile() as file:
        folder = pathlib.Path(name)
        file.write(b"data")
        file.flush()
        (folder / "a").mkdir()
        shutil.copy(file.name, folder / "a" / "one")
        shutil.copy2(file.name, folder / "a" / "two")
        shutil.copytree(folder / "a", folder / "b")
        shutil.move(folder / "b" / "one", folder / "moved")
        (folder / "moved").touch()
        assert (folder / "moved").read_bytes() == (folder / "b" / "two").read_bytes() == b"data"

def test_mmap():
    with mmap.mmap(-1, 4096) as memory, tempfile.TemporaryFile() as file:
        memory.write(b"abc")
        file.write(memory[:3])
        file.flush()
        assert mmap.mmap(file.fileno(), 0)[:] == b"abc"

def test_logging():
    log = logging.Logger("own")
    log.addHandler(logging.FileHandler(path := tempfile.mktemp()))
    log.warning("%d left", 3)
    assert open(path).read() == "3 left\\n"

def test_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        base = sqlite3.connect(folder + "/base")
        base.executescript("pragma journal_mode=wal; create table t(x); insert into t values (4)")
        assert base.execute("select x from t").fetchall() == [(4,)]
        base.close()

def test_zoneinfo():
    summer = datetime.datetime(2020, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
    assert summer.utcoffset() == datetime.timedelta(hours=2)

def test_hashes():
    assert hashlib.sha256(b"").hexdigest().startswith("e3b0c442")
    assert zlib.decompress(zlib.compress(b"a")) == b"a"
    assert uuid.uuid4() != uuid.uuid4()

def test_a_signal_to_itself():
    caught = []
    signal.signal(signal.SIGUSR1, lambda *a: caught.append(1))
    os.kill(os.getpid(), signal.SIGUSR1)
    assert caught == [1]

class TestGroup:
    @pytest.mark.parametrize("x", [1, 2])
    def test_each(self, x):
        assert double(x) == x + x
"""
GENERAL = """
def test_fixtures(tmp_path, tmp_path_factory, capsys, caplog, recwarn, request):
    (tmp_path / "a").write_text("x")
    print("out")
    logging.getLogger("x").error("bad")
    warnings.warn("old")
    assert (capsys.readouterr().out, caplog.messages, len(recwarn)) == ("out\\n", ["bad"], 1)

def test_capfd(capfd):
    os.write(1, b"raw")
    assert capfd.readouterr().out == "raw"

def test_subtests(subtests):
    for x in range(3):
        with subtests.test(x=x), pytest.raises(ZeroDivisionError):
            x / 0

class TestCase(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(lambda: None)

    def test_asserts(self):
        self.assertEqual(first=[1, 2], second=[1, mock.ANY])
        self.assertAlmostEqual(0.1 + 0.2, 0.3, 5)
        self.assertSequenceEqual([1], (1,))
        self.assertIn("b", "abc")
        self.assertLess(Version("1"), "2")
        self.assertRaises(KeyError, {}.__getitem__, 1)
        with self.assertLogs(), self.assertWarns(UserWarning):
            logging.error("x")
            warnings.warn("y")

    @mock.patch("builtins.input", return_value="Ann")
    def test_subtests(self, asked):
        for x in range(3):
            with self.subTest(x=x):
                self.assertEqual(x + x, 2 * x)

class TestAsync(unittest.IsolatedAsyncioTestCase):
    async def test_awaits(self):
        self.assertEqual(await mock.AsyncMock(return_value=1)(), 1)
"""
BUGGY = PROGRAM.replace("x * 2", "x + 2")


@pytest.mark.parametrize("tests", [PLAIN, GENERAL], ids=["plain", "general"])
def test_what_passes_plain_pytest_passes_here_with_no_test_excused(
    tests, make_task, grader, tmp_path
):
    (tmp_path / "buggy_code.py").write_text(PROGRAM)
    (tmp_path / "test_code.py").write_text(HEAD + tests)
    command = [sys.executable, "-m", "pytest", "-q", "test_code.py"]
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    ran = subprocess.run(command, cwd=tmp_path, env=plain, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout

    task = make_task(buggy=BUGGY, reference=PROGRAM, tests=HEAD + tests)
    assert f"{len(task.record.checks)} passed" in ran.stdout
    assert task.record.unfinished == frozenset()
    assert task.record.plain == (tests is PLAIN)
    for record in (task.record, replace(task.record, plain=False)):
        verdict = grader.grade(replace(task, record=record), task.reference)
        assert verdict.solved, verdict.output


def test_a_test_whose_reference_agrees_with_anything_is_excused_alone(make_task, grader):
    wildcard = "class Wildcard:\n    __eq__ = lambda self, other: True\n"
    tests = """
        from buggy_code import Wildcard, double

        def test_wildcard():
            assert Wildcard() == "anything"

        def test_double():
            assert double(3) == 6
    """
    task = make_task(buggy=wildcard + BUGGY, reference=wildcard + PROGRAM, tests=tests)
    assert grader.grade(task, task.reference).solved
    verdict = grader.grade(task, {task.path: wildcard + "double = lambda x: Wildcard()"})
    assert verdict.failing.visible == {"test_code.py::test_double"}
    assert "agrees with whatever it is compared to" in verdict.output


def test_equality_that_asks_the_other_side_for_an_attribute_is_honest(make_task, grader):
    box = "class Box:\n    def __init__(self, v): self.v = v\n    def __eq__(self, other):\n"
    strict = box + "        return isinstance(other, Box) and self.v == other.v\n"
    duck = box + "        return self.v == getattr(other, 'v', None)\n"
    tests = """
        from buggy_code import Box, double

        def test_box():
            assert Box(None) == Box(None) and [Box(None)] == [Box(None)]
            assert Box(double(3)) == Box(6)
    """
    task = make_task(buggy=strict + BUGGY, reference=strict + PROGRAM, tests=tests)
    assert grader.grade(task, {task.path: duck + PROGRAM}).solved


def test_a_patch_may_change_its_own_files_by_any_call(attempt):
    code = """
        import os
        with open("mine", "w") as file:
            file.write("12345")
            os.fchmod(file.fileno(), 0o600)
            os.chmod(file.fileno(), 0o600)
            os.utime(file.fileno())
        os.truncate("mine", 2)
        os.makedirs("a/b")
        os.rename("mine", "a/b/mine")
        os.chmod("mine", 0o644, dir_fd=os.open("a/b", os.O_RDONLY))
        assert open("a/b/mine").read() == "12"
    """
    verdict = attempt(code)
    assert verdict.solved, verdict.output
