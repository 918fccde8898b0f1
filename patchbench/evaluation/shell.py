"""An episode as an agent with a shell plays it, under `eval` or a trainer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from patchbench.environment import PatchBenchEnv
from patchbench.episode import Answer
from patchbench.errors import UnmetNeedError
from patchbench.evaluation.records import Call
from patchbench.limits import FREE_COMMANDS, FREE_LOOKUPS
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.prompts import editor, render, render_feedback
from patchbench.prompts.call_syntax import Call as WrittenCall
from patchbench.prompts.calls import action_of
from patchbench.prompts.commands import BEGIN
from patchbench.prompts.rendering import OUTCOMES
from patchbench.prompts.structured import decode
from patchbench.tools import APPLY_PATCH, BASH, FOR_SHELL, STR_REPLACE_EDITOR, SUBMIT

Move = PatchBenchAction | Call
Step = Callable[[PatchBenchAction], PatchBenchObservation]

HOW = "# How to answer\n\n"
BY_SHELL_TOOLS = """\
Call the tools. `bash` runs a command in the project's folder. `str_replace_editor` and \
`apply_patch` change files there. None of these costs a step. When you are done, call `submit`, \
which grades the files as they stand and costs a step."""
NOT_PYTHON = "The files are not valid Python, so no test ran. They stay as you left them."
LAST_STEP = "That would have cost the last step, so the files were submitted instead.\n\n"


@dataclass(frozen=True, slots=True)
class Played:
    """What came of a move."""

    obs: PatchBenchObservation
    action: dict[str, Any]
    feedback: str  # for the model
    idle: bool = False  # A view or a refused call, which the environment never saw.
    automatic: bool = False  # A submit that the agent did not ask for.

    @classmethod
    def of(cls, action: PatchBenchAction, obs: PatchBenchObservation) -> "Played":
        return cls(obs, action.model_dump(exclude_defaults=True), render_feedback(obs))


def prompt_for_tools(obs: PatchBenchObservation) -> str:
    return render(obs, shell=True).rpartition(HOW)[0] + HOW + BY_SHELL_TOOLS


class ShellEpisode:
    """Adds the shell's tools to the episode under way in `env`, and sees its work graded.

    Raises:
        UnmetNeedError: if this host has no shell.
    """

    def __init__(self, env: PatchBenchEnv) -> None:
        if cause := env.why_no_shell():
            raise UnmetNeedError(f"there is no shell here, because {cause}")
        self._env = env
        self._history: editor.History = ()
        self._submitted: object = None

    def play(self, move: Move, run: Step | None = None) -> Played:
        """`run` plays a command in the environment's place."""
        if isinstance(move, PatchBenchAction):
            return self._step(move, run)
        given = decode(move.arguments)
        if move.name == APPLY_PATCH.name and move.arguments.lstrip().startswith(BEGIN):
            given = {"input": move.arguments}
        if move.name == SUBMIT.name:
            return self._step(PatchBenchAction(submit=True))
        if move.name not in (names := [tool.name for tool in FOR_SHELL]):
            refusal = f"There is no tool {move.name[:80]!r}. Use one of {', '.join(names)}."
        elif not isinstance(given, dict):
            refusal = f"The arguments of {move.name} are cut off or are not JSON."
        elif move.name != BASH.name:
            return self._edit(move, self._read_edit(move.name, given))
        elif (action := action_of([WrittenCall(move.name, given)], shell=True)).no_action:
            refusal = action.no_action
        else:
            return self._step(action, run)
        return self._edit(move, editor.ToolResult(refusal))

    def finish(self) -> Played | None:
        """Submit for an agent that has stopped, if it leaves changes that no grader has seen."""
        episode = self._env.episode
        if episode.end or not episode.ungraded or episode.workspace.changes() == self._submitted:
            return None
        return replace(self._step(PatchBenchAction(submit=True)), automatic=True)

    def _read_edit(self, tool: str, given: Mapping[str, Any]) -> editor.ToolResult:
        files = self._env.episode.workspace.texts()
        if tool == STR_REPLACE_EDITOR.name:
            return editor.str_replace_editor(given, files, self._history)
        patch = given.get("input", given.get("patch"))
        if not isinstance(patch, str):
            return editor.ToolResult("The tool apply_patch needs input, the text of the patch.")
        return replace(editor.apply_patch(patch, files), history=self._history)

    def _edit(self, call: Call, result: editor.ToolResult) -> Played:
        asked = {call.name: call.arguments}
        if result.action is None:
            return Played(self._env.episode.observe(Answer("")), asked, result.message, idle=True)
        played = self._step(result.action)
        if played.automatic:
            return played
        if played.obs.info["status"]:  # The folder would not take it.
            return replace(played, action=asked)
        self._history = result.history
        is_free = self._env.episode.commands <= FREE_COMMANDS
        feedback = result.message if is_free else f"{result.message}\n\n{played.feedback}"
        return replace(played, action=asked, feedback=feedback)

    def _step(self, action: PatchBenchAction, run: Step | None = None) -> Played:
        episode = self._env.episode
        if episode.task.max_steps - episode.steps == 1:
            if episode.ungraded and action.as_edit():
                # Were it graded and refused, the episode would end with the earlier work unseen.
                action = action.model_copy(update={"grade": False})
            if self._costs_without_grading(action):
                played = self._step(PatchBenchAction(submit=True))
                return replace(played, feedback=LAST_STEP + played.feedback, automatic=True)
        obs = run(action) if run and action.bash is not None else self._env.step(action)
        played = Played.of(action, obs)
        if action.submit and obs.info["status"] != "grader_error":
            self._submitted = episode.workspace.changes()
            feedback = played.feedback.replace(OUTCOMES["invalid_python"], NOT_PYTHON, 1)
            return replace(played, feedback=feedback)
        if action.no_action and episode.commands <= FREE_COMMANDS:
            # The usual feedback lists the last graded failures, which the files may have outgrown.
            return replace(played, feedback=action.no_action)
        return played

    def _costs_without_grading(self, action: PatchBenchAction) -> bool:
        episode = self._env.episode
        if action.read is not None or action.search is not None:
            return episode.lookups >= FREE_LOOKUPS
        return (action.bash is not None or not action.grade) and episode.commands >= FREE_COMMANDS
