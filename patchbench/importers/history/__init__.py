"""What SWE-bench and mining share: a commit's files as a project, and an environment of its day."""
