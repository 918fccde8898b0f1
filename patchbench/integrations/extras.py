"""Importing what an optional extra installs."""

from importlib import import_module
from types import ModuleType

from patchbench.errors import PatchBenchError


class MissingExtraError(PatchBenchError, ImportError):
    """A package that only an extra installs is needed."""


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise MissingExtraError(
            f"{module} is not installed; in PatchBench's folder, run: pip install '.[{extra}]'",
            name=module,
        ) from None
