"""What runs between the host and a jailed command, in a small interpreter of its own.

The launcher forks one supervisor for each command. The supervisor confines the command, follows
every process that it starts, keeps it within its caps, and ends it all. Everything is imported
before the first fork, because a supervisor cannot see the standard library from inside a jail.
"""
