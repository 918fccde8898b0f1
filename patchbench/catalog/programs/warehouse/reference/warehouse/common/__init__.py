"""Arithmetic that several parts of the library share."""
