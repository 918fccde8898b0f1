"""Translating documents through catalogues of their messages."""
