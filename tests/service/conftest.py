import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from live_server import live_server
from starlette.testclient import TestClient

from patchbench import load_task
from patchbench.grading.grader import Grader, shared_grader
from patchbench.service.app import create_app


@pytest.fixture(scope="session")
def server():
    with live_server() as running:
        yield running


@pytest.fixture(scope="session")
def http(server):
    with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def buggy():
    return load_task("medium_01").sources["buggy_code.py"]


@pytest.fixture(scope="session")
def fix():
    return load_task("medium_01").reference["buggy_code.py"]


class GatedGrader:
    """The real grader behind a gate, so that a test decides how long a step takes."""

    def __init__(self, grader: Grader):
        self._grader = grader
        self.gate = threading.Event()
        self.gate.set()
        self.clients = []

    def grade(self, task, sources, client=None, **options):
        self.clients.append(client)
        self.gate.wait(120)
        return self._grader.grade(task, sources, client=client, **options)

    def close(self):
        """The real one is shared with other tests."""

    def __getattr__(self, name):
        return getattr(self._grader, name)


@pytest.fixture
def grader():
    return GatedGrader(shared_grader())


@pytest.fixture
def serve(grader, monkeypatch):
    """Start a fresh app in this process, and return a client of it."""
    monkeypatch.delenv("PATCHBENCH_API_KEY", raising=False)
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            TestClient(create_app(grader=grader, **options))
        )
        grader.gate.set()


@pytest.fixture
def background(grader):
    with ThreadPoolExecutor(64) as pool:
        yield pool.submit
        grader.gate.set()
