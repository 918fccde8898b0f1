"""Schemas, rows, indexes and the journal that can undo changes to them."""
