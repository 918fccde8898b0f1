"""Versions, changelogs and releases."""
