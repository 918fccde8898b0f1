"""Searches, statistics, notes and views."""
