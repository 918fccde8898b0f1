"""Keeps the project importable in a Python that a test starts with no PYTHONPATH.

This is installed in the project's environment, where a .pth file calls it as Python starts. One
environment serves many copies of the project, so the copy is found from the working directory,
which lies in a jail's `testbed` folder or in the `tmp` beside it.
"""

import os
import sys


def add(*roots: str) -> None:
    try:
        folder = os.getcwd()
    except OSError:
        return
    while not all(os.path.isdir(os.path.join(folder, name)) for name in ("testbed", "tmp")):
        if folder == "/":
            return
        folder = os.path.dirname(folder)
    paths = [os.path.normpath(os.path.join(folder, "testbed", root)) for root in roots]
    sys.path += [path for path in paths if path not in sys.path]
