"""Make tasks from a public data set. The same command adds only what is missing."""

import argparse
import shlex
import sys
from pathlib import Path

from patchbench.errors import InputError
from patchbench.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data_set", choices=["humanevalfix"], help="which data set FILE holds")
    parser.add_argument("file", type=Path, metavar="FILE", help="its problems, as JSON Lines")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a tasks directory")


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from patchbench.grading.grader import shared_grader
    from patchbench.importers.humanevalfix import SPLIT, import_problems
    from patchbench.importers.humanevalpack import read_problems

    problems = read_problems(args.file)
    if args.out.exists() and not args.out.is_dir():
        raise InputError(f"--out needs a folder, and {args.out} is a file")
    outcomes = []
    arriving = import_problems(shared_grader(), problems, args.out)
    for outcome in tqdm(arriving, total=len(problems), unit="task", leave=False, disable=None):
        outcomes.append(outcome)
        for note in outcome.notes:
            # It may quote the data set, whose text must not steer a terminal.
            text = printable(note, keep="")
            tqdm.write(f"{outcome.id}: {'' if outcome.task else 'refused: '}{text}", sys.stderr)
    tasks = [outcome.task for outcome in outcomes if outcome.task]
    new, refused = sum(outcome.new for outcome in outcomes), len(outcomes) - len(tasks)
    print(f"{new} imported, {len(tasks) - new} already there, {refused} refused")
    if tasks:
        for group, name in (("visible", "examples"), ("hidden", "hidden tests"), ("probes",) * 2):
            total = sum(len(getattr(task.record.checks, group)) for task in tasks)
            caught = sum(bool(getattr(task.baseline.failing, group)) for task in tasks)
            print(f"{total:6} {name}, which catch the bug in {caught} of {len(tasks)} tasks")
        where = f"--tasks {shlex.quote(str(args.out))} --split {SPLIT}"
        print(f"Play them with: patchbench eval {where} --out runs/{SPLIT}", file=sys.stderr)
    return 1 if refused else 0
