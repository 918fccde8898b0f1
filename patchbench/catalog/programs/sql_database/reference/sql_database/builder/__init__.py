"""Builds SQL statements from Python objects."""
