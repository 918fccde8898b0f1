"""The ways to run a project's checks. Grading knows them only through `interface`.

This file imports nothing, because the fork server loads it and each child inherits that memory.
"""
