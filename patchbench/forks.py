"""Lets a process fork while another of its threads steps, as a trainer's data loader does.

The child has no copy of that thread, so whatever lock it held would stay held for ever.
"""

import os
import sys
import threading
from contextlib import suppress
from functools import cached_property
from importlib import import_module


def make_forks_safe() -> None:
    if sys.platform != "linux":
        return
    # A module is locked while it is imported, which for these would be in the midst of a step.
    import_module("patchbench.workspace.folder")
    import_module("patchbench.backends.project.backend")
    with suppress(ImportError, RuntimeError):  # Without libseccomp there is no shell.
        import_module("pyseccomp")
    if sys.version_info < (3, 12):
        os.register_at_fork(after_in_child=_unlock_cached_properties)


def _unlock_cached_properties() -> None:
    """Python 3.11 gives each `cached_property` one lock for all the instances of its class."""
    modules = [
        module for name, module in list(sys.modules.items()) if name.startswith("patchbench.")
    ]
    classes = {value for m in modules for value in vars(m).values() if isinstance(value, type)}
    for attribute in (value for each in classes for value in vars(each).values()):
        if isinstance(attribute, cached_property):
            vars(attribute)["lock"] = threading.RLock()
