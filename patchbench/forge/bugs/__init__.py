"""Finding the bugs that could be planted, and keeping those that make sound tasks."""
