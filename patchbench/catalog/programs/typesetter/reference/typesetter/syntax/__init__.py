"""From source text to a tree of blocks and inline nodes."""
