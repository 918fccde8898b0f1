"""What keeps a stranger's code from the machine: Landlock, seccomp, namespaces and limits.

`in_process` confines the fork server's children. `jail` confines a command with its subprocesses.
"""
