"""The task format: its values, how they are stored, and how tasks are found."""
