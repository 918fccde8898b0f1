"""Running a reference and a bug to record a task."""
