"""Write a run's episodes for fine-tuning, or for SWE-bench's own tools."""

import argparse
import json
import sys
from pathlib import Path

from patchbench.errors import InputError

FORMS = ("messages", "predictions", "swebench-report")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="RUN", help="a folder made by `patchbench eval`")
    add("--as", dest="form", choices=FORMS, required=True, help="what to write")
    add("--out", type=Path, required=True, metavar="FILE", help="where to write it")
    add("--solved", action="store_true", help="only the episodes that solved their task")


def run(args: argparse.Namespace) -> int:
    from patchbench.evaluation import exports
    from patchbench.evaluation.folder import EPISODES, PLAN, REPLIES, read_run
    from patchbench.evaluation.text import counted
    from patchbench.tasks.files import write_file

    stored = read_run(args.folder)
    own = {Path(args.folder, name).resolve() for name in (PLAN, EPISODES, REPLIES)}
    if args.out.resolve() in own or args.out.is_dir():
        raise InputError(f"{args.out} is a folder or a part of the run; name a file with --out")
    episodes = [episode for episode in stored.episodes if episode.solved or not args.solved]
    if args.form == "swebench-report":
        report = exports.swebench_report([task.id for task in stored.plan.tasks], episodes)
        text, count = json.dumps(report, indent=4) + "\n", report["submitted_instances"]
    else:
        rows_of = exports.conversations if args.form == "messages" else exports.predictions
        rows = list(rows_of(stored.plan.settings, [e for e in episodes if not e.error]))
        text, count = "".join(json.dumps(row) + "\n" for row in rows), len(rows)
    if args.out.is_char_device() or args.out.is_fifo() or args.out.is_symlink():  # as /dev/stdout
        args.out.write_text(text)
    else:
        write_file(args.out, text)
    print(f"Wrote {counted(count, 'episode')} to {args.out}", file=sys.stderr)
    return 0
