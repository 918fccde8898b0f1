"""All that runs in the same process as a patch.

It imports nothing else of PatchBench, and works on Python 3.8 and pytest 6, because the project
backend sends it to a project's own interpreter.
"""
