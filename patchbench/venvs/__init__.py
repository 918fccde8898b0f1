"""Resolves, locks, builds and caches the virtual environments of projects."""
