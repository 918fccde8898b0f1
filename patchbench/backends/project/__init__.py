"""The backend for real projects: their own Python, packages and pytest, in a jail for each run."""
