"""Finding a project's sources, tests and packages, by reading it."""
