"""The page in a real browser. Needs `pip install playwright` and a Chromium."""

import json
import shutil
from contextlib import ExitStack

import pytest
from live_server import live_server
from playwright.sync_api import expect, sync_playwright
from visitor import Visitor

from patchbench import load_task
from patchbench.building.folders import build_directory
from patchbench.errors import TaskError
from patchbench.grading.grader import shared_grader

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)

REPORT = """## Wrong **values**

`__init__` and __init__ give x**2 + y**2, as [the manual](https://example.com/manual) says.
<img src=x onerror="document.title = 1"> [click](javascript:alert(1))

```python
A = 0
```

""" + "\n\n".join(f"- Paragraph {n} of a long report, {'unbroken' * 12}." for n in range(40))
THREE_TESTS = "import buggy_code\n" + "".join(
    f"\ndef test_{name}():\n    assert buggy_code.{name} == 1\n" for name in "abc"
)
SLOW_TESTS = """import time
import pytest
import buggy_code

@pytest.mark.parametrize("n", range(20))
def test_slowly(n):
    time.sleep(0.2 * (buggy_code.a == 1) * hasattr(buggy_code, "slow"))
    assert buggy_code.a == 1
"""


@pytest.fixture(scope="session")
def tasks(tmp_path_factory):
    """`three` and `slow`, in which `a`, `b` and `c` should each be 1, and `a` is 0."""
    root = tmp_path_factory.mktemp("tasks")
    for name, tests in (("three", THREE_TESTS), ("slow", SLOW_TESTS)):
        folder = root / name
        folder.mkdir()
        document = {"id": name, "description": REPORT, "reward_mode": "pass_fraction"}
        (folder / "task.json").write_text(json.dumps(document))
        (folder / "buggy_code.py").write_text("a, b, c = 0, 1, 1\n")
        (folder / "reference_code.py").write_text("a, b, c = 1, 1, 1\n")
        (folder / "test_code.py").write_text(tests)
    for _, outcome in build_directory(shared_grader(), root):
        assert not isinstance(outcome, TaskError), outcome
    return root


class RestartableServer:
    def __init__(self, tasks, stack):
        self._tasks, self._stack = tasks, stack
        self.url = stack.enter_context(live_server("--tasks", tasks)).url

    def restart(self):
        self._stack.close()
        port = self.url.rpartition(":")[2]
        self._stack.enter_context(live_server("--tasks", self._tasks, "--port", port))


@pytest.fixture(scope="session")
def server(tasks):
    with ExitStack() as stack:
        yield RestartableServer(tasks, stack)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="session")
def medium():
    """The default task's broken code and its fix."""
    task = load_task("medium_01")
    return task.sources["buggy_code.py"], task.reference["buggy_code.py"]


@pytest.fixture
def visit(browser, server):
    """Open the page as a new visitor, or in another tab of one.

    The page may ask no other host, may not throw, and may not break its own security policy.
    """
    contexts, faults = [], []

    def open_page(task="", *, url=server.url, path="/", tab_of=None, before=None, **options):
        context = tab_of.page.context if tab_of else browser.new_context(**options)
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        own = (url, f"blob:{url}")
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        visitor = Visitor(page)
        if before:
            before(page)
        page.goto(f"{url}{path}#{task}")
        return visitor

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
