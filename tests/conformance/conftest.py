"""What every backend must promise. A new backend is added here, and must pass it all."""

import os

import pytest
from grading_fixtures import *  # noqa: F403
from own_python import OnProjectBackend

from patchbench.grading.grader import Grader, shared_grader


@pytest.fixture(params=["forked", "project"])
def backend(request):
    """A grade on the project backend starts pytest, so tests/heavy runs the tests with many."""
    many = request.node.get_closest_marker("many_grades")
    if request.param == "project" and many and not os.environ.get("WHOLE_CONFORMANCE"):
        pytest.skip("run by tests/heavy/test_slow_cases.py")
    return request.param


@pytest.fixture
def grader_class(backend):
    return {"forked": Grader, "project": OnProjectBackend}[backend]


@pytest.fixture
def grader(backend):
    return shared_grader() if backend == "forked" else OnProjectBackend.shared()
