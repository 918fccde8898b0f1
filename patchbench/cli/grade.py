"""`patchbench grade`: one patch, one verdict."""

import argparse
import json
import sys
from pathlib import Path

from patchbench import limits
from patchbench.edits import Diff, Edit, Rewrite
from patchbench.errors import InputError, SandboxError
from patchbench.grading.grader import Grader
from patchbench.patches import grade_edit
from patchbench.rewards import REWARD_MODES
from patchbench.tasks.files import as_text, read_text
from patchbench.tasks.index import load_task
from patchbench.tasks.task import Task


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


def _read_edit(task: Task, name: str) -> Edit:
    path = Path(name)
    if path.is_dir():
        present = [source for source in task.sources if (path / source).is_file()]
        if not present:
            raise InputError(
                f"{path} holds none of the task's sources; see patchbench tasks export"
            )
        return Rewrite({source: read_text(path / source) for source in present})
    with sys.stdin.buffer if name == "-" else path.open("rb") as file:
        data = file.read(limits.PATCH_BYTES + 1)
    if len(data) > limits.PATCH_BYTES:
        raise InputError(f"{name} is over the {limits.PATCH_BYTES // limits.MIB} MiB of a patch")
    text = as_text(data, name)
    if path.suffix in (".diff", ".patch") or text.startswith(("diff --git ", "--- ", "@@ ")):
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
    edit = _read_edit(task, args.file)
    reward, info, verdict = grade_edit(Grader(workers=1), task, edit, args.reward_mode)
    if verdict.status == "grader_error":
        raise SandboxError(verdict.output)
    if args.json:
        print(json.dumps({"reward": reward, "info": info}))
    else:
        visible = info["tests_passing"] + info["tests_failing"]
        print(verdict.output, end="\n\n")
        print(
            f"{'solved' if verdict.solved else 'not solved'} ({verdict.status}): "
            f"reward {reward}, score {info['score']}, visible tests {info['tests_passing']}/"
            f"{visible}, hidden checks {info['hidden_passing']}/{info['hidden_total']}"
        )
    return 0 if verdict.solved else 1
