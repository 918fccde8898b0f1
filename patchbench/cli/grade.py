"""`patchbench grade`: one patch, one verdict."""

import argparse
import json
import re
import sys
from pathlib import Path

from patchbench import limits
from patchbench.edits import Diff, Edit, Rewrite
from patchbench.errors import InputError, SandboxError
from patchbench.grading.grader import Grader
from patchbench.patches import grade_changes, grade_edit
from patchbench.rewards import REWARD_MODES
from patchbench.tasks.exported import folder_changes
from patchbench.tasks.files import as_text
from patchbench.tasks.index import load_task
from patchbench.tasks.task import Task
from patchbench.text import uncoloured

DIFF_START = re.compile(
    r"diff -|--- |@@ |Index: |Only in |\*\*\* Begin Patch|(?:From|commit) [0-9a-f]{40}"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the task")
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a source's new text, a unified diff, an exported folder, or - for standard input",
    )
    parser.add_argument("--tasks", metavar="DIR", help="a directory of your own tasks")
    parser.add_argument("--reward-mode", choices=REWARD_MODES, help="in place of the task's own")
    parser.add_argument("--json", action="store_true", help="print {reward, info}")


def _decoded(data: bytes, name: str) -> str:
    """A diff may hold a file in another encoding, which is no reason to refuse the rest of it."""
    if data.startswith(b"diff --git "):
        return data.decode(errors="surrogateescape")
    return as_text(data, name)


def _read_edit(task: Task, name: str) -> Edit:
    path = Path(name)
    with sys.stdin.buffer if name == "-" else path.open("rb") as file:
        data = file.read(limits.PATCH_BYTES + 1)
    if len(data) > limits.PATCH_BYTES:
        raise InputError(f"{name} is over the {limits.PATCH_BYTES // limits.MIB} MiB of a patch")
    text = _decoded(data, name)
    if path.suffix in (".diff", ".patch") or DIFF_START.match(uncoloured(text[:200]).lstrip()):
        return Diff(text)
    if len(task.sources) == 1:
        return Rewrite({None: text})
    whole = path.resolve().as_posix()
    fitting = [source for source in task.sources if whole.endswith(f"/{source}")]
    fitting = fitting or [source for source in task.sources if Path(source).name == path.name]
    if not fitting or (len(fitting) > 1 and not whole.endswith(max(fitting, key=len))):
        raise InputError(
            f"{task.id} has many sources; name the file as one is named, or give a diff"
        )
    return Rewrite({max(fitting, key=len): text})


def run(args: argparse.Namespace) -> int:
    task = load_task(args.id, args.tasks)
    grader, mode = Grader(workers=1), args.reward_mode
    if Path(args.file).is_dir():
        changes, left_out = folder_changes(task, Path(args.file))
        reward, info, verdict = grade_changes(grader, task, changes, mode, left_out)
    else:
        reward, info, verdict = grade_edit(grader, task, _read_edit(task, args.file), mode)
    if verdict.status == "grader_error":
        raise SandboxError(verdict.output)
    if args.json:
        print(json.dumps({"reward": reward, "info": info}))
    else:
        visible = info["tests_passing"] + info["tests_failing"]
        print(verdict.output, end="\n\n")
        if info["ignored"]:
            print(f"left out: {', '.join(info['ignored'])}")
        print(
            f"{'solved' if verdict.solved else 'not solved'} ({verdict.status}): "
            f"reward {reward}, score {info['score']}, visible tests {info['tests_passing']}/"
            f"{visible}, hidden checks {info['hidden_passing']}/{info['hidden_total']}"
        )
    return 0 if verdict.solved else 1
