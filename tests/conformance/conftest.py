"""What every backend must promise. A new backend is added here, and must pass it all."""

import pytest
from grading_fixtures import *  # noqa: F403

from patchbench.backends.forked.backend import ForkedBackend


@pytest.fixture(scope="session", params=[ForkedBackend], ids=["forked"])
def backend(request):
    return request.param
