"""Make tasks from a public data set. The same command adds only what is missing."""

import argparse
import shlex
import sys
from collections import Counter
from pathlib import Path

from patchbench.cli import options
from patchbench.errors import InputError
from patchbench.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data_set", choices=["swebench", "humanevalfix"], help="which data set FILE holds")
    add("file", type=Path, metavar="FILE", help="its rows, as JSON Lines")
    add("--out", type=Path, required=True, metavar="DIR", help="a tasks directory")
    add(
        "--repos",
        type=Path,
        metavar="DIR",
        help="git folders named owner__name; a missing one is cloned from GitHub",
    )
    add("--instance", metavar="ID", nargs="+", action="extend", help="import only these")
    options.add_environment(parser)


def run(args: argparse.Namespace) -> int:
    if args.data_set == "swebench":
        return _swebench(args)
    if args.repos or args.instance or args.python or args.added:
        raise InputError("--repos, --instance, --python and --with go with swebench alone")
    return _humanevalfix(args)


def _swebench(args: argparse.Namespace) -> int:
    from patchbench.forge.setups import Wishes
    from patchbench.grading.grader import shared_grader
    from patchbench.importers.history.batch import say
    from patchbench.importers.swebench.importing import Importer
    from patchbench.importers.swebench.rows import read_instance
    from patchbench.rows import read_rows

    wishes = Wishes.parse(args.python, args.added)
    options.check_out(args.out)
    if args.repos and not args.repos.is_dir():
        raise InputError(f"--repos needs a folder of git folders, and {args.repos} is not one")
    rows, problems = read_rows(args.file, read_instance)
    for problem in problems:
        say(f"patchbench: left out {problem}")
    by_id = {instance.id: instance for instance in rows}
    if unknown := set(args.instance or ()) - by_id.keys():
        raise InputError(f"{args.file} has no instance {min(unknown)!a:.80}")
    instances = [by_id[name] for name in dict.fromkeys(args.instance or by_id)]
    try:
        tally = Importer(shared_grader(), args.out, args.repos, wishes).bring(instances)
    except KeyboardInterrupt:
        print(options.RESUME, file=sys.stderr)
        return 130
    tally.dropped += Counter({"its row is malformed": len(problems)})
    print(f"{tally.new} imported, {tally.old} already there, {tally.dropped.total()} refused")
    for line in tally.reasons("refused"):
        print(line)
    if not tally.new + tally.old:
        return 1
    where = f"--tasks {shlex.quote(str(args.out))} --out runs/swebench"
    print(f"Grade predictions with: patchbench eval --predictions FILE {where}", file=sys.stderr)
    return 0


def _humanevalfix(args: argparse.Namespace) -> int:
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
