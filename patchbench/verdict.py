"""What grading says about a patch."""

from dataclasses import dataclass, field
from typing import Literal

from patchbench.failure import Failure

Status = Literal["graded", "invalid_python", "bad_edit", "timeout", "crashed", "grader_error"]


@dataclass(frozen=True, slots=True)
class Checks:
    """Names of visible tests, hidden tests and probes."""

    visible: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    probes: frozenset[str] = frozenset()

    def __len__(self) -> int:
        return len(self.visible) + len(self.hidden) + len(self.probes)

    def __sub__(self, other: "Checks") -> "Checks":
        return Checks(
            self.visible - other.visible, self.hidden - other.hidden, self.probes - other.probes
        )

    def __or__(self, other: "Checks") -> "Checks":
        return Checks(
            self.visible | other.visible, self.hidden | other.hidden, self.probes | other.probes
        )


@dataclass(frozen=True, slots=True)
class Verdict:
    """The checks that a patch fails, and the text that tells the agent why."""

    status: Status
    failing: Checks = Checks()
    output: str = ""
    # The failures that `output` shows. A stored baseline keeps only the text.
    failures: tuple[Failure, ...] = field(default=(), compare=False)

    @property
    def accepted(self) -> bool:
        """Whether the patch ran. If not, `failing` says nothing and the code stays as it was."""
        return self.status in ("graded", "timeout", "crashed")

    @property
    def solved(self) -> bool:
        return self.accepted and not self.failing
