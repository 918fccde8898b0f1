"""What every backend must promise. A new backend is added here, and must pass it all."""

import pytest
from grading_fixtures import *  # noqa: F403
from own_python import OnProjectBackend

from patchbench.grading.grader import Grader, shared_grader


def pytest_itemcollected(item):
    """A grade on the project backend starts pytest, so a test with many is slow there."""
    if item.get_closest_marker("many_grades") and item.callspec.params["backend"] == "project":
        item.add_marker(pytest.mark.slow)


@pytest.fixture(params=["forked", "project"])
def backend(request):
    return request.param


@pytest.fixture
def grader_class(backend):
    return {"forked": Grader, "project": OnProjectBackend}[backend]


@pytest.fixture
def grader(backend):
    return shared_grader() if backend == "forked" else OnProjectBackend.shared()
