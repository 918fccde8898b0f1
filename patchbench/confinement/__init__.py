"""What keeps a stranger's code from the machine: Landlock, seccomp and resource limits."""
