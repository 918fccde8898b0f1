"""Code review: owners, comments, votes and the merge queue."""
