"""Gives a project its own Python and packages: finds what it requires, builds it, and locks it."""
