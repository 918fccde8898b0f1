"""Why a check failed, as a value. `grading.feedback` turns it into the text that an agent reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal[
    "assertion",
    "exception",
    "not_raised",  # the test expected an exception, and none came
    "skipped",  # or expected to fail
    "missing_module",
    "missing_fixture",
    "wrong_answer",  # of a probe
    "stopped",  # it used up its time, or its process ended
    "guard",  # plain pytest would pass it, but a guard against cheating does not
]
_MOST_CHARS, _MOST_FRAMES = 2000, 10


def _text(value: object) -> str:
    return str(value)[:_MOST_CHARS]


@dataclass(frozen=True, slots=True)
class Frame:
    path: str
    line: int
    function: str
    source: str


@dataclass(frozen=True, slots=True)
class Failure:
    kind: Kind
    message: str = ""
    error: str = ""  # the exception's class, unless a bare `assert` failed
    frames: tuple[Frame, ...] = ()  # those in the project's files, outermost first
    frames_cut: int = 0  # how many were left out after the second
    cause: str = ""  # the summary of the exception that this one was raised from
    got: str | None = None  # the left side of a failed `==` or `is`
    expected: str | None = None  # its right side
    missing: str = ""  # the name of a missing module or fixture

    @classmethod
    def from_report(cls, report: Mapping[str, Any]) -> "Failure":
        """Read what a child sent. A patch may have forged it, so types and sizes are forced."""
        texts: dict[str, Any] = {
            name: _text(value) for name, value in report.items() if not name.startswith("frames")
        }
        frames = [
            Frame(_text(path), int(line), _text(function), _text(source))
            for path, line, function, source in report.get("frames", ())[:_MOST_FRAMES]
        ]
        return cls(**texts, frames=tuple(frames), frames_cut=int(report.get("frames_cut", 0)))

    @property
    def summary(self) -> str:
        """For example, "KeyError: 'name'" or "assert 5 == 6"."""
        return ": ".join(filter(None, [self.error, self.message]))

    @property
    def headline(self) -> str:
        return self.summary.partition("\n")[0]
