"""The errors that a caller can cause. Each message names the cause and what to do next."""


class PatchBenchError(Exception):
    """Base of every error that PatchBench raises on purpose."""


class InputError(PatchBenchError, ValueError):
    """An argument or a file is not acceptable."""


class NotFoundError(InputError, LookupError):
    """No task, split or episode has that name."""


class TaskError(InputError):
    """A task folder is malformed, stale or in conflict with another."""


class UnsoundTaskError(TaskError):
    """Running a task showed that it cannot tell a right patch from a wrong one."""


class EpisodeError(PatchBenchError, RuntimeError):
    """A step came before the first reset or after the episode's end."""


class SandboxError(PatchBenchError, RuntimeError):
    """The grader itself failed; the code that it was running is not to blame."""


class NoPytestError(SandboxError):
    """pytest cannot be imported in a project's environment, which a second try does not mend."""


class UnmetNeedError(PatchBenchError, RuntimeError):
    """This host lacks something that a task needs, such as a Python version or a package."""
