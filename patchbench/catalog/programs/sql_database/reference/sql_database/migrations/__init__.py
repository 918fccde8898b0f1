"""Comparing schemas, and moving a database from one to the next."""
