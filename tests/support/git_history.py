"""A git repository that a test writes, a commit at a time."""

import os
import subprocess
from textwrap import dedent


class History:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "--quiet")

    def git(self, *arguments, day="2024-05-06"):
        who = {"NAME": "test", "EMAIL": "test@example.invalid", "DATE": f"{day}T12:00:00Z"}
        variables = {f"GIT_{r}_{k}": v for r in ("AUTHOR", "COMMITTER") for k, v in who.items()}
        env = {**os.environ, **variables, "GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.check_output(["git", "-C", self.folder, *arguments], env=env, text=True)

    def _stage(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
        self.git("add", "--all", "--force")

    def commit(self, message, files, day="2024-05-06"):
        self._stage(files)
        self.git("commit", "--quiet", "--message", message, day=day)
        return self.git("rev-parse", "HEAD").strip()

    def diff(self, files):
        """The patch that these changes would be. The repository stays as it is."""
        self._stage(files)
        patch = self.git("diff", "--cached", "--binary")
        self.git("reset", "--quiet", "--hard")
        return patch
