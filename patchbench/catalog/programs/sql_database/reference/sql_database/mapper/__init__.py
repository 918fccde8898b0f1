"""Rows as objects, with relations and a unit of work."""
