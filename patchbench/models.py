"""The action, observation and state that OpenEnv carries."""

from typing import Any, Self

from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator
from pydantic_core import PydanticCustomError

from patchbench.edits import Diff, Edit, NoEdit, Replacement, Replacements, Rewrite

EDITS = ("patched_code", "fixed_code", "files", "diff", "edits")
KINDS = (*EDITS, "read", "search", "bash", "submit", "give_up")


class SearchReplace(BaseModel):
    """Replace the one place where `search` occurs."""

    model_config = ConfigDict(extra="forbid")

    path: str | None = None
    search: str
    replace: str


class PatchBenchAction(Action):  # type: ignore[misc]
    """Exactly one of: an edit, a read, a search, a command, a submission, or giving up."""

    patched_code: str | None = Field(None, description="The whole new text of the file at `path`.")
    fixed_code: str | None = Field(None, description="Another name for `patched_code`.")
    path: str | None = Field(None, description="The file that `patched_code` replaces.")
    files: dict[str, str | None] | None = Field(
        None, description="Whole new texts, by path. Null removes a file."
    )
    diff: str | None = Field(None, description="A unified diff against the current files.")
    edits: list[SearchReplace] | None = Field(None, description="Replacements, made in order.")
    grade: StrictBool = Field(True, description="False makes an edit without grading it.")
    read: str | None = Field(None, description="A path, or `path:first-last`, to show.")
    search: str | None = Field(None, description="A literal string to find in the files.")
    bash: str | None = Field(None, description="A command to run in the project's folder.")
    submit: StrictBool | None = Field(None, description="True grades the files as they stand.")
    give_up: StrictBool | None = Field(None, description="True ends the episode.")
    no_action: str | None = Field(
        None, description="Why a model's reply held no action. It counts as a `bad_edit`."
    )

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        # A plain ValueError would put an exception object, which is not JSON, into the report.
        given = [kind for kind in (*KINDS, "no_action") if getattr(self, kind) not in (None, False)]
        if len(given) != 1:
            raise PydanticCustomError(
                "one_action",
                "an action needs exactly one of {kinds}; this one has {given}",
                {"kinds": ", ".join(KINDS), "given": " and ".join(given) or "none"},
            )
        if self.path is not None and given[0] not in ("patched_code", "fixed_code", "edits"):
            raise PydanticCustomError(
                "stray_path", "path does not go with {kind}; leave it out", {"kind": given[0]}
            )
        if not self.grade and given[0] not in (*EDITS, "no_action"):
            raise PydanticCustomError(
                "stray_grade", "grade does not go with {kind}; leave it out", {"kind": given[0]}
            )
        return self

    def as_edit(self) -> Edit | None:
        """The change that this action asks for, or None if it is no edit."""
        maybe_excerpt = self.metadata.get("maybe_excerpt") is True
        text = self.fixed_code if self.patched_code is None else self.patched_code
        if text is not None:
            return Rewrite({self.path: text}, maybe_excerpt)
        if self.files is not None:
            return Rewrite(dict(self.files.items()), maybe_excerpt)
        if self.diff is not None:
            return Diff(self.diff)
        if self.edits is not None:
            return Replacements(
                tuple(Replacement(e.path or self.path, e.search, e.replace) for e in self.edits)
            )
        return None if self.no_action is None else NoEdit(self.no_action)


class PatchBenchObservation(Observation):  # type: ignore[misc]
    """What the agent sees after a reset or a step."""

    # A client keeps working when a later server adds a field.
    model_config = ConfigDict(extra="ignore")

    task_id: str = ""
    episode_id: str = ""
    task_description: str = Field("", description="What is wrong, as a bug report.")
    buggy_code: str = Field("", description="The current text of the file at `path`.")
    path: str | None = Field(None, description="The file shown; null in a many-file task.")
    paths: list[str] = Field(default_factory=list, description="Every path that can be read.")
    failing_tests: str = Field("", description="The names of the visible tests that fail.")
    test_output: str = Field("", description="Why they fail, or the answer to the last action.")
    step_number: int = 0
    max_steps: int = 0
    reward: float = Field(0.0, description="The last step's reward, from 0 to 1.")
    description: str = Field("", description="The same as `task_description`.")
    steps_taken: int = Field(0, description="The same as `step_number`.")
    last_reward: float = Field(0.0, description="The same as `reward`.")
    info: dict[str, Any] = Field(default_factory=dict, description="Counts, score and status.")


class PatchBenchState(State):  # type: ignore[misc]
    """Where an episode stands."""

    task_id: str | None = None
    done: bool = False
