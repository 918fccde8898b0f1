"""Make tasks from the commits of a git repository that change code and tests together."""

import argparse
import shlex
import sys
from datetime import date
from pathlib import Path

from patchbench.cli import options
from patchbench.errors import InputError

DEFAULT_COUNT = 250


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("repo", metavar="REPO", help="a git folder, or a git URL with @REVISION if you like")
    add("--out", type=Path, required=True, metavar="DIR", help="a tasks directory")
    add(
        "--count",
        type=int,
        default=DEFAULT_COUNT,
        metavar="N",
        help=f"stop at this many tasks, from the newest commits (default: {DEFAULT_COUNT})",
    )
    add("--since", metavar="DATE", help="leave out the commits before this day, such as 2022-01-31")
    options.add_environment(parser)


def run(args: argparse.Namespace) -> int:
    from patchbench.forge.setups import Wishes
    from patchbench.grading.grader import shared_grader
    from patchbench.importers.mining.history import HistoryMiner

    options.check_count(args.count)
    options.check_out(args.out, args.repo)
    try:
        since = None if args.since is None else date.fromisoformat(args.since)
    except ValueError:
        raise InputError(f"--since needs a day such as 2022-01-31, not {args.since!r}.") from None
    wishes = Wishes.parse(args.python, args.added)
    try:
        miner = HistoryMiner(shared_grader(), args.repo, args.out, wishes)
        tally = miner.mine(args.count, since)
    except KeyboardInterrupt:
        print(options.RESUME, file=sys.stderr)
        return 130
    print(f"{miner.program}: {tally.new} tasks mined, {tally.old} already there")
    for line in tally.reasons("dropped"):
        print(line)
    if not tally.new + tally.old:
        return 1
    print(
        f"List them with: patchbench tasks list --tasks {shlex.quote(str(args.out))} --split mined"
    )
    return 0
