from shell_fixtures import host, open_shell, shell  # noqa: F401
