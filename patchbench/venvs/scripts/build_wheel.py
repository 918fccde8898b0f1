"""Calls a build backend as PEP 517 describes: `build_wheel.py BACKEND OUT ASK [PATH ...]`.

It runs in the jail, in the project's folder and Python. If ASK is "ask" and the backend wants more
packages, they are written to OUT/requires.json and nothing is built.
"""

import functools
import importlib
import json
import os
import sys


def main(name: str, out: str, ask: str, *paths: str) -> None:
    sys.path[:0] = map(os.path.abspath, paths)
    module, _, attribute = name.partition(":")
    parts = filter(None, attribute.split("."))
    backend = functools.reduce(getattr, parts, importlib.import_module(module))
    more: object = getattr(backend, "get_requires_for_build_wheel", list)() if ask == "ask" else []
    if more:
        with open(os.path.join(out, "requires.json"), "w") as file:
            json.dump(more, file)
    else:
        backend.build_wheel(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
