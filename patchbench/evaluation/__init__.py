"""Playing episodes with a model, keeping them on disk, and saying what they show.

Only the modules that play import OpenEnv, so reading a run back stays quick.
"""
