"""A small project that uses its code in every way that could mislead a warm process."""

from contextlib import contextmanager
from unittest import mock

from own_python import lock_of

from patchbench.backends.project.starter import Starter
from patchbench.building.recording import build_task, record_reference
from patchbench.tasks.task import Entry, Project, SuiteSettings

SHOP = '''\
import functools, pathlib, sys

RATE = 10
QUIET = set()
SEEN = []

def quiet(function):
    QUIET.add(function.__code__)
    return function

def doubled(function):
    @functools.wraps(function)
    def wrapper(x):
        return 2 * function(x)
    return wrapper

def table():
    return {"tea": 3}

PRICES = table()

@doubled
def pair(x):
    return x + 0

@quiet
def internal():
    return sys._getframe().f_code in QUIET

def taxed(x, /, extra=1, *more, unit="p", **options):
    """With tax."""
    return x + x // RATE + extra

@functools.lru_cache(maxsize=None)
def cached(x):
    return x * 3

def stock():
    return ["tea"]

def shout(text):
    return text.upper()

def motto():
    return pathlib.Path(__file__).with_name("motto.txt").read_text()

def count(n):
    yield from range(n)

async def fetch():
    return 7

def discount(x):
    return x - 4242

def note(x):
    return x

class Base:
    def name(self):
        return "base"

class Till(Base):
    limit = 5

    def name(self):
        return "till of " + super().name()

    @property
    def room(self):
        return self.limit - 1

    @staticmethod
    def make():
        return lambda: 9

if __name__ == "__main__":
    print(shout(sys.argv[1]))
'''
VISIBLE = """
import asyncio, inspect, random, subprocess, sys
import pytest
import shop
from shop import Till, pair, taxed

DRAWN = random.random()
SIGNATURE = str(inspect.signature(taxed))

@pytest.fixture(scope="session")
def shelf():
    return shop.stock()

def test_note(): assert shop.note(1) == 1
def test_nothing_was_noted(): assert shop.SEEN == []
def test_discount(): assert shop.discount(5000) == 758
def test_pair(): assert pair(2) == 4
def test_internal(): assert shop.internal()
def test_taxed(): assert taxed(100) == 111
def test_signature(): assert SIGNATURE == "(x, /, extra=1, *more, unit='p', **options)"
def test_doc(): assert taxed.__doc__ == "With tax."
def test_cached(): assert shop.cached(2) == 6
def test_cached_again(): assert shop.cached(2) == 6
def test_shelf(shelf): assert shelf == ["tea"]
def test_shelf_again(shelf): assert "tea" in shelf
def test_motto(): assert shop.motto() == "fresh"
def test_count(): assert list(shop.count(2)) == [0, 1]
def test_fetch(): assert asyncio.run(shop.fetch()) == 7
def test_name(): assert Till().name() == "till of base"
def test_room(): assert Till().room == 4
def test_source(): assert inspect.getsource(Till).startswith("class Till")

@pytest.mark.parametrize("name", shop.PRICES)
def test_price(name): assert shop.PRICES[name] == 3

def test_files(tmp_path, capfd):
    (tmp_path / "a").write_text("a")
    print("b")
    assert capfd.readouterr().out == "b\\n"

def test_command():
    assert subprocess.check_output([sys.executable, "-m", "shop", "a"]) == b"A\\n"
"""
HIDDEN = """
import shop

def test_make(): assert shop.Till.make()() == 9
def test_discount_of_nothing(): assert shop.discount(0) == -4242, "SECRET" + "WORD"
"""
PROBES = "import shop\n\ndef probe_discount():\n    return shop.discount(1)\n"
BUGGY = SHOP.replace("x - 4242", "x")


def project_of(lock=None, source=SHOP, visible=VISIBLE):
    settings = SuiteSettings(tests=("test_shop.py",), hidden_tests=("test_more.py",))
    return Project(
        {"shop.py": source, "motto.txt": "fresh"},
        {"test_shop.py": visible.encode()},
        {"test_more.py": HIDDEN.encode()},
        PROBES,
        settings,
        lock=lock or lock_of(),
    )


def task_of(grader, project):
    record, _ = record_reference(grader, project, coverage=True, runs=1)
    bug = {"shop.py": project.reference["shop.py"].replace("x - 4242", "x")}
    return build_task(grader, Entry("shop"), "It is wrong.", project, record, bug, runs=1)


def running(code, source=SHOP):
    """The changes that have `discount` run `code` first, at each of its calls."""
    head = "def discount(x):\n"
    return {"shop.py": source.replace(head, f"{head}    exec({code!r}, {{}})\n")}


@contextmanager
def counting_starts():
    """Its `call_count` is the number of new interpreters."""
    with mock.patch.object(Starter, "child", autospec=True, side_effect=Starter.child) as starts:
        yield starts
