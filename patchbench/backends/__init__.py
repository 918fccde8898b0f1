"""The ways to run a project's checks on some changes."""
