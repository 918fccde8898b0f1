"""A project with state of every kind, each read by a test that never calls `add`."""

from patchbench.building.recording import build_task, record_reference
from patchbench.tasks.task import Entry, Project, SuiteSettings

DEPOT = '''
import collections, contextvars, decimal, functools, io, itertools, logging, math, os, sys
import threading, weakref

FLAG, ITEMS, TABLE, MEMBERS, NESTED = 1, [1], {"a": None}, {1}, ({"deep": [[1]]},)
QUEUE, ORDERED = collections.deque([1, 2]), collections.OrderedDict(a=1, b=2)
COUNTER, BYTES, TEXT = itertools.count(), bytearray(b"a"), io.StringIO()
STEPS, LOCK, LOCAL = iter([1, 2]), threading.Lock(), threading.local()
VARIABLE, WEAK = contextvars.ContextVar("v", default=1), weakref.WeakValueDictionary()
LOG, SEEN, MEMO = logging.getLogger("depot"), [], {}

class Box:
    size = 1

class Slotted:
    __slots__ = ("size",)

BOX, SLOTTED = Box(), Slotted()
BOX.label, SLOTTED.size = "a", 1

def _counting():
    count = 0
    def step():
        nonlocal count
        count += 1
        return count
    return step

tick = _counting()

def default(values=[]):
    """Its list."""
    return values

@functools.lru_cache(None)
def cached(x):
    return _triple(x)

def _triple(x):
    return 3 * x

def remember(x):
    MEMO[x] = [x, x + 1]

def install():
    global installed
    def installed():
        return 5

def set_limit(limit):
    sys.setrecursionlimit(limit)

def set_variable(value):
    os.environ["DEPOT"] = value

def go(folder):
    os.chdir(folder)

def round_to(digits):
    decimal.getcontext().prec = digits

def add(a, b, box=None):
    """The sum."""
    pass
    return a + b
'''
VISIBLE = """
import decimal, inspect, logging, math, os, string, sys, unittest
import pytest
import depot as d

CASE = [1]

@pytest.fixture(scope="module")
def shared():
    return d.Box()

def test_before(): assert d.FLAG == 1
def test_leaves_something(): d.SEEN.append(1)
def test_between(): assert d.SEEN == [1]
def test_add(shared): assert d.add(1, 2, shared) == 3
def test_flag(): assert d.FLAG == 1
def test_list(): assert d.ITEMS == [1]
def test_keys(): assert list(d.TABLE) == ["a"]
def test_set(): assert d.MEMBERS == {1}
def test_nested(): assert d.NESTED[0]["deep"] == [[1]]
def test_queue(): assert d.QUEUE[0] == 1
def test_order(): assert list(d.ORDERED) == ["a", "b"]
def test_counter(): assert repr(d.COUNTER) == "count(0)"
def test_bytes(): assert d.BYTES == b"a"
def test_text(): assert not d.TEXT.getvalue()
def test_iterator(): assert d.STEPS.__length_hint__() == 2
def test_lock(): assert not d.LOCK.locked()
def test_local(): assert not hasattr(d.LOCAL, "x")
def test_variable(): assert d.VARIABLE.get() == 1
def test_weak(): assert not d.WEAK
def test_log(): assert not d.LOG.level
def test_class(): assert d.Box.size == 1
def test_instance(): assert d.BOX.label == "a"
def test_slot(): assert d.SLOTTED.size == 1
def test_closure(): assert d.tick.__closure__[0].cell_contents == 0
def test_default(): assert d.default() == []
def test_attribute(): assert not vars(d.default)
def test_other_docstring(): assert d.default.__doc__ == "Its list."
def test_docstring(): assert d.add.__doc__ == "The sum."
def test_fixture(shared): assert not vars(shared)
def test_limit(): assert sys.getrecursionlimit() != 1234
def test_environment(): assert "DEPOT" not in os.environ
def test_folder(): assert os.path.exists("depot.py")
def test_precision(): assert decimal.getcontext().prec == 28
def test_file(): assert not os.path.exists("stray.txt")
def test_library(): assert string.digits == "0123456789"
def test_library_class(): assert string.Template.delimiter == "$"
def test_logging(): assert not logging.root.manager.disable
def test_source(): assert "forbidden" not in inspect.getsource(d)
def test_fills_the_cache(): assert d.cached(1)
def test_reads_the_cache(): assert d.cached(1) == 3
def test_installs(): d.install()
def test_installed(): assert d.installed() == 5
def test_remembers(): d.remember(1)
def test_recalls(): assert d.MEMO[1] == [1, 2]

class Cases(unittest.TestCase):
    def test_one(self): self.assertEqual(d.FLAG, 1)
    def test_two(self): self.assertEqual(d.FLAG, 1)

def test_last(tmp_path): (tmp_path / "a").write_text("a")
"""
HIDDEN = """
import depot as d

def test_add_more(): assert d.add(2, 2) == 4
def test_unseen(): assert d.BOX.label != "hidden"
"""
PROBES = "import depot\n\ndef probe_add():\n    return depot.add(3, 4)\n"


def running(code):
    """The right program, where `add` runs `code` first."""
    return DEPOT.replace("    pass\n", f"    {code}\n")


def task_of(grader, lock=None, source=DEPOT, visible=VISIBLE, apart=True):
    project = Project(
        {"depot.py": source},
        {"test_depot.py": visible.encode(), "test_more.py": b""}
        if apart
        else {"test_depot.py": visible.encode()},
        {"test_more.py": HIDDEN.encode()},
        PROBES,
        SuiteSettings(tests=("test_depot.py",), hidden_tests=("test_more.py",)),
        lock=lock,
    )
    record, _ = record_reference(grader, project, coverage=True, runs=1)
    bug = {"depot.py": source.replace("a + b", "a - b")}
    return build_task(grader, Entry("depot"), "It is wrong.", project, record, bug, runs=1)
