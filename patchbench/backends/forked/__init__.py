"""The quick backend: a warm pytest that forks one confined child for each patch."""
