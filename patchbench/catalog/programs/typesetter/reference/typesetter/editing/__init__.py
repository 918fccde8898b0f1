"""Writing markup back: the formatter, and changes to a document's structure."""
