import pytest
from grading_fixtures import *  # noqa: F403

from patchbench.backends.forked.backend import ForkedBackend


@pytest.fixture(scope="session")
def backend():
    return ForkedBackend
