"""SWE-bench's instances, and rows of the same shape, as tasks."""
