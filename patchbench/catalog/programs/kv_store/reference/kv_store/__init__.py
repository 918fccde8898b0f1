"""A versioned key-value store with nested transactions and a replayable log."""

from .journal import LogError
from .store import Store, TransactionError

__all__ = ["LogError", "Store", "TransactionError"]
