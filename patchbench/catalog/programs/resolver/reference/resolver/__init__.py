"""Dependency resolution with version constraints."""

from .constraints import satisfies
from .index import Index
from .plan import changes, dependents, install_order
from .solver import ResolutionError, resolve
from .versions import compare

__all__ = [
    "Index",
    "ResolutionError",
    "changes",
    "compare",
    "dependents",
    "install_order",
    "resolve",
    "satisfies",
]
