"""Keeping the rows of tables and databases in step."""
