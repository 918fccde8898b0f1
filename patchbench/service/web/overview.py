"""What the page shows of an episode beyond the observation. An agent could learn all of it too."""

from typing import Any

from patchbench.changes import task_files
from patchbench.episode import LiveEpisode
from patchbench.errors import NotFoundError
from patchbench.grading.feedback import short_name
from patchbench.service.web.markdown import elements
from patchbench.tasks.protection import is_protected
from patchbench.tasks.task import digest


def overview(episode: LiveEpisode) -> dict[str, Any]:
    """The description, each visible test, and the files with what became of them."""
    task, failing = episode.task, episode.verdict.failing.visible
    before, now = task_files(task), dict(episode.workspace.texts())
    return {
        "step_number": episode.steps,
        "description": elements(task.description),
        "tests": [
            {"name": short_name(name), "passed": name not in failing}
            for name in sorted(task.record.checks.visible)
        ],
        "sources": sorted(now.keys() - task.project.support.keys()),
        "support": sorted(now.keys() & task.project.support.keys()),
        "changed": [
            {"path": path, "state": _state(before.get(path), now.get(path)), "version": version}
            for path in sorted(before.keys() | now.keys())
            if (version := _version(before.get(path), now.get(path)))
        ],
        "left_out": episode.workspace.changes()[1],
    }


def file_of(episode: LiveEpisode, path: str) -> dict[str, Any]:
    """A file as it stands and as the task gave it. A text is None where there is no such file."""
    original, text = task_files(episode.task).get(path), episode.workspace.texts().get(path)
    if original is None and text is None:
        raise NotFoundError("path: not one of the episode's text files")
    return {
        "text": text,
        "original": original,
        "version": _version(original, text),
        # One file at a time, since this may search all of a large project's tests.
        "is_protected": is_protected(episode.task.project, path),
    }


def _state(original: str | None, text: str | None) -> str:
    if text is None:
        return "removed"
    return "added" if original is None else "edited"


def _version(original: str | None, text: str | None) -> str | None:
    """Tells the page when to fetch a file again. None while the file is as the task gave it."""
    return None if text == original else digest(text)
