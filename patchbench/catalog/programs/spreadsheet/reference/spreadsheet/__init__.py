"""A spreadsheet with formulas that recalculates as cells change."""

from .names import expand, format_name, parse_name
from .parser import FormulaError
from .sheet import CycleError, Sheet

__all__ = ["CycleError", "FormulaError", "Sheet", "expand", "format_name", "parse_name"]
