"""Patch series: writing, reading and comparing them."""
