"""A key-value store that recovers from a snapshot and a journal."""

from kvstore.journal import Journal
from kvstore.recovery import Snapshot, rebuild
from kvstore.store import Store

__all__ = ["Journal", "Snapshot", "Store", "rebuild"]
