"""Turning a project's test suite into visible tests, hidden tests and probes."""
