"""Makes `pytest` in an episode's shell pass over the tests that its task leaves out.

This file is copied beside the episode and runs in the task's own Python, which may be 3.8.
"""

from __future__ import annotations

import json
import os
import sys
from typing import Any

# A project's own tests may run pytest on other folders, which must not get the task's options.
_FACTS = os.environ.pop("PATCHBENCH_TESTS", None)
if _FACTS:
    os.environ.pop("PYTEST_ADDOPTS", None)

# pytest would rewrite the asserts of every installed plugin, such as Hypothesis. That takes
# seconds, and cannot be cached in a virtual environment that is read-only.
for _hook in sys.meta_path if _FACTS else ():
    getattr(_hook, "_must_rewrite", set()).clear()


def pytest_collection_modifyitems(config: Any, items: list[Any]) -> None:
    if not _FACTS or any("::" in argument for argument in config.args):
        return
    with open(_FACTS, encoding="utf-8") as file:
        facts = json.load(file)
    visible, functions = set(facts["visible"]), facts["functions"]

    def is_left_out(item: Any) -> bool:
        """A test that the agent wrote is not among the task's functions, and so it runs."""
        name = getattr(item, "originalname", None) or item.name
        return item.nodeid not in visible and name in functions.get(item.nodeid.split("::")[0], ())

    left_out = list(filter(is_left_out, items))
    if left_out:
        items[:] = [item for item in items if not is_left_out(item)]
        config.hook.pytest_deselected(items=left_out)
