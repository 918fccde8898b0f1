"""Say whether one run solves more than another, task by task."""

import argparse
import json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="DIR_A", help="a folder made by `patchbench eval`")
    parser.add_argument("b", metavar="DIR_B", help="another; differences are B minus A")
    parser.add_argument("--json", action="store_true", help="print JSON rather than a table")


def run(args: argparse.Namespace) -> int:
    from patchbench.evaluation.folder import read_run
    from patchbench.evaluation.summary import compare
    from patchbench.evaluation.terminal import comparison_text

    figures = compare(read_run(args.a), read_run(args.b))
    print(json.dumps(figures, indent=2) if args.json else comparison_text(figures))
    return 0
