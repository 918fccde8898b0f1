"""An episode's files: read them, write them, run a command among them, and list the changes."""

from patchbench.workspace.workspace import CommandResult, Workspace, shell_support

__all__ = ["CommandResult", "Workspace", "shell_support"]
