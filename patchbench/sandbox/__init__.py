"""What runs in the fork server and in its children: pytest on untrusted code, confined.

Nothing here may import the rest of PatchBench (but for `limits`), or hold a task: each child
inherits all the memory of the fork server.
"""
