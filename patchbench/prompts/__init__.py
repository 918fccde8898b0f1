"""Between an environment and a language model: observations as text, and replies as actions."""

from patchbench.prompts.parsing import parse_action
from patchbench.prompts.rendering import SHELL_SYSTEM_PROMPT, SYSTEM_PROMPT, render, render_feedback

__all__ = ["SHELL_SYSTEM_PROMPT", "SYSTEM_PROMPT", "parse_action", "render", "render_feedback"]
