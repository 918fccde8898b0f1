"""What the tools that are built on the database have in common."""
