"""PatchBench: an agent repairs broken Python and is rewarded by really running pytest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from patchbench.client import PatchBenchClient as PatchBenchClient
    from patchbench.environment import PatchBenchEnv as PatchBenchEnv
    from patchbench.errors import PatchBenchError as PatchBenchError
    from patchbench.models import PatchBenchAction as PatchBenchAction
    from patchbench.models import PatchBenchObservation as PatchBenchObservation
    from patchbench.models import PatchBenchState as PatchBenchState
    from patchbench.patches import grade_many as grade_many
    from patchbench.patches import grade_patch as grade_patch
    from patchbench.prompts import parse_action as parse_action
    from patchbench.prompts import render as render
    from patchbench.tasks.index import load_task as load_task

__version__ = "0.2.0"

# Importing OpenEnv takes seconds, so each name is loaded only when it is asked for.
_HOMES = {
    "PatchBenchAction": "models",
    "PatchBenchClient": "client",
    "PatchBenchEnv": "environment",
    "PatchBenchError": "errors",
    "PatchBenchObservation": "models",
    "PatchBenchState": "models",
    "grade_many": "patches",
    "grade_patch": "patches",
    "load_task": "tasks.index",
    "parse_action": "prompts",
    "render": "prompts",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'patchbench' has no attribute {name!r}")
    return getattr(import_module(f"patchbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
