"""Refuses a written task that has checks in a file where they would never run."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import filterfalse
from pathlib import Path
from typing import Any

from patchbench import limits
from patchbench.errors import TaskError
from patchbench.tasks import files
from patchbench.tasks.location import TASK
from patchbench.tasks.mentions import PROBES, Mentions
from patchbench.tasks.options import SETTINGS
from patchbench.tasks.protection import is_litter
from patchbench.tasks.task import ONE_FILE_HIDDEN, ONE_FILE_SOURCE, ONE_FILE_TESTS, Project
from patchbench.tasks.written import BUGGY, HIDDEN, ONE_FILE_REFERENCE, REFERENCE
from patchbench.text import printable

_TEST = re.compile(r"(?m)^[ \t]*(async )?def test")
_PROBE = re.compile(r"(?m)^(async )?def probe_\w*\(\)")
_NAMED_AS_CHECKS = re.compile(r"(?i)(test|probe|hidden).*|.*(test|probe)s?\.py")


def refuse_misplaced_checks(folder: Path, project: Project, options: Mapping[str, Any]) -> None:
    """Raises TaskError, naming the file and where its checks belong."""
    for problem in (*_beside(folder, project), *_within(folder, project, options)):
        raise TaskError(printable(problem))


def _text(data: bytes) -> str:
    try:
        return files.as_text(data, "")
    except TaskError:
        return data.decode(errors="replace")


def _beside(folder: Path, project: Project) -> Iterator[str]:
    if (folder / REFERENCE).is_dir():
        read = {REFERENCE, HIDDEN, BUGGY, PROBES}
        places = f"tests belong in {REFERENCE}/ or {HIDDEN}/, and probes in {PROBES}"
    else:
        read = {ONE_FILE_SOURCE, ONE_FILE_REFERENCE, ONE_FILE_TESTS, ONE_FILE_HIDDEN, PROBES, BUGGY}
        places = f"a one-file task's checks are in {ONE_FILE_TESTS}, {ONE_FILE_HIDDEN} and {PROBES}"
    # A copy of a file that is in use, as in an exported folder, loses nothing.
    used = {*project.support.values(), *project.hidden.values(), project.probes.encode()}
    used |= {text.encode() for text in project.reference.values()}
    for path in _unread(folder, read):
        name = path.name.casefold()
        is_code = ".py" in name or _NAMED_AS_CHECKS.fullmatch(name)
        text = _text(files.read_bytes(path)) if is_code else ""
        if text.strip() and text.encode() not in used and not _is_notes(name):
            named = name.endswith(".py") and (name == "conftest.py" or _NAMED_AS_CHECKS.match(name))
            if named or _TEST.search(text) or _PROBE.search(text):
                yield f"{path} would never run: {places}; move what it holds there, or remove it"
    if (folder / PROBES).exists() and not project.probes.strip():
        yield f"{folder / PROBES} holds no probe; add a probe_* function, or remove the file"


def _is_notes(name: str) -> bool:
    return name.endswith((".md", ".rst", ".diff", ".patch", ".json", ".jsonl", ".log"))


def _unread(folder: Path, read: set[str]) -> Iterator[Path]:
    """The files that are no part of the project, nor of another task or a virtual environment."""
    count = 0
    for here, folders, names in os.walk(folder):
        at_top = here == str(folder)
        if not at_top and {TASK, SETTINGS, "pyvenv.cfg"}.intersection(names):
            folders.clear()
            continue
        skipped = read if at_top else ()
        folders[:] = sorted(n for n in folders if n not in skipped and not is_litter(n))
        paths = (Path(here, n) for n in sorted(names) if n not in skipped and not is_litter(n))
        yield from filter(Path.is_file, paths)
        if (count := count + len(names)) > limits.PROJECT_FILES:
            raise TaskError(f"{folder} holds more than {limits.PROJECT_FILES} files")


def _within(folder: Path, project: Project, options: Mapping[str, Any]) -> Iterator[str]:
    settings, mentions = project.settings, Mentions(project)
    # A file such as tests.py is taken for a source, unless the author has listed the sources.
    doubtful = {
        path: text.encode()
        for path, text in project.reference.items()
        if _NAMED_AS_CHECKS.fullmatch(os.path.basename(path)) and "sources" not in options
    }
    groups = {
        "tests": (folder / REFERENCE, settings.tests, {**project.support, **doubtful}),
        "hidden_tests": (folder / HIDDEN, settings.hidden_tests, project.hidden),
    }
    for key, (top, listed, tree) in groups.items():
        for path in sorted(set(listed).difference(project.reference, project.support, tree)):
            yield (
                f'{folder / SETTINGS}: "{key}" lists {path}, which is no file of the project; '
                "list each file by its path, such as tests/test_more.py"
            )
        # An author who lists the visible tests has chosen among them, and is told in a note.
        chosen = key == "tests" and key in options
        for path in sorted(tree.keys() - listed):
            name = os.path.basename(path).casefold()
            text = _text(tree[path]) if ".py" in name and name != "conftest.py" else ""
            where = (top if top.is_dir() else folder) / path
            if _PROBE.search(text):
                yield f"the probes in {where} would never run; move them to {folder / PROBES}"
            if _TEST.search(text) and not chosen and not mentions.asks_for(path):
                yield (
                    f"the tests in {where} would never run; give it a name such as test_more.py, "
                    f'or list the files to collect under "{key}" in {SETTINGS}'
                )
    if project.hidden and not settings.hidden_tests:
        yield f"{folder / HIDDEN} holds no test_*.py file, so it would never be used; add one"


def unlisted_tests(project: Project) -> list[str]:
    """The visible test files that the list of tests leaves out."""
    others = sorted(project.support.keys() - project.settings.tests)
    python = (path for path in others if path.endswith(".py") and not path.endswith("conftest.py"))
    unlisted = [path for path in python if _TEST.search(_text(project.support[path]))]
    return list(filterfalse(Mentions(project).asks_for, unlisted)) if unlisted else []
