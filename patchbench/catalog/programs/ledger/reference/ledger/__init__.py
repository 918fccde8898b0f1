"""Double-entry bookkeeping in integer cents."""

from .book import Ledger
from .money import LedgerError, allocate, format_amount, parse_amount
from .reports import profit, statement, trial_balance

__all__ = [
    "Ledger",
    "LedgerError",
    "allocate",
    "format_amount",
    "parse_amount",
    "profit",
    "statement",
    "trial_balance",
]
