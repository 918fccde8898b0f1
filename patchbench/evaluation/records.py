"""What a run stores, as plain values. What an older version would misread needs a new format."""

from dataclasses import dataclass, field
from typing import Any, Literal

# Format 2 adds the shell. A run without it is written in format 1, which more versions can read.
FORMATS = (1, 2)
AGENTS = ("model", "reference", "noop")
PREDICTIONS = "predictions"  # the agent that sends diffs from a file


@dataclass(frozen=True, slots=True)
class Settings:
    """Everything that can change a result. Never a key."""

    agent: str = "model"
    attempts: int = 1
    model: str = ""
    base_url: str = ""
    temperature: float = 0.0
    max_tokens: int = 4096
    context: int = 32768
    tools: bool = False
    shell: bool = False
    predictions: str = ""  # a digest of their diffs, for the agent of that name

    @property
    def name(self) -> str:
        return self.model or self.agent

    @property
    def format(self) -> int:
        return 2 if self.shell else 1


@dataclass(frozen=True, slots=True)
class TaskFacts:
    id: str
    fingerprint: str
    program: str
    difficulty: str
    category: str


@dataclass(frozen=True, slots=True)
class Plan:
    """The contents of run.json."""

    settings: Settings
    tasks: tuple[TaskFacts, ...]


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: str
    thoughts: dict[str, Any] = field(default_factory=dict)  # as in `Reply`


@dataclass(frozen=True, slots=True)
class Reply:
    """One answer of the model. Token counts are None where the endpoint gives none."""

    text: str
    calls: tuple[Call, ...] = ()
    reasoning: str = ""
    cut_off: bool = False
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    dropped: int = 0  # earlier exchanges left out of the request, to fit the context
    # The fields that held its thinking, as they came, to send back. None where they were not kept.
    thoughts: dict[str, Any] | None = None
    without_temperature: bool = False  # The model refused one, so it sampled at its own.
    shortened: int = 0  # the first exchanges, dropped ones included, whose outputs were left out


@dataclass(frozen=True, slots=True)
class PaidReply:
    """A reply with its place, noted before it is acted on."""

    task_id: str
    attempt: int
    number: int
    reply: Reply


@dataclass(frozen=True, slots=True)
class Turn:
    """One action and what came of it. Of several tool calls, the first carries the reply."""

    reply: Reply | None
    action: dict[str, Any]
    step: int  # steps spent so far; a free look-up does not raise it
    done: bool
    status: str | None
    reward: float
    score: float
    output: str
    feedback: str  # as the model was told
    diff: str = ""
    exit_code: int | None = None  # of a command
    idle: bool = False  # a view or a refused tool call, which the environment never saw
    automatic: bool = False  # a submit that was made for the agent


@dataclass(frozen=True, slots=True)
class ToldTurn:
    """A turn with the shell, noted before the model is told, since it may not repeat."""

    task_id: str
    attempt: int
    number: int
    turn: Turn  # without its reply
    files: dict[str, tuple[int, str] | None] | None  # after a command, as `workspace.snapshots` has


@dataclass(frozen=True, slots=True)
class Fault:
    """Why an episode stopped through no failure of the model's."""

    kind: Literal["endpoint", "grader_error", "environment"]
    message: str


@dataclass(frozen=True, slots=True)
class Episode:
    task_id: str
    attempt: int
    solved: bool = False
    score: float = 0.0
    steps: int = 0
    end: str | None = None
    # The visible tests pass but hidden checks fail. None where no visible test failed at first.
    visible_only: bool | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    seconds: float = 0.0
    error: Fault | None = None
    system: str = ""
    prompt: str = ""
    turns: tuple[Turn, ...] = ()
    diff: str = ""  # from the broken code to the code that the score is for


@dataclass(frozen=True, slots=True)
class Job:
    """An episode to play, with the replies that an earlier try at it has already paid for."""

    task_id: str
    attempt: int = 0
    paid: tuple[Reply, ...] = ()
    fingerprint: str | None = None  # that the task must have
    told: tuple[ToldTurn, ...] = ()


@dataclass(frozen=True, slots=True)
class Run:
    """A plan, and the latest try at each of its episodes so far."""

    plan: Plan
    episodes: tuple[Episode, ...]

    @property
    def missing(self) -> int:
        return len(self.plan.tasks) * self.plan.settings.attempts - len(self.episodes)
