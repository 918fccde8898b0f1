"""Print a run's figures, and write a page with charts and every episode's diffs."""

import argparse
import json
import sys
from pathlib import Path

from patchbench.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder made by `patchbench eval`")
    parser.add_argument("--json", action="store_true", help="print JSON rather than tables")
    parser.add_argument("--html", metavar="FILE", help="the page (default: DIR/report.html)")


def run(args: argparse.Namespace) -> int:
    from patchbench.evaluation.folder import read_run
    from patchbench.evaluation.page import page
    from patchbench.evaluation.summary import summarize
    from patchbench.evaluation.terminal import report_text

    if args.html and not args.html.lower().endswith((".html", ".htm")):
        raise InputError("--html names the page to write, so it must end in .html")
    stored = read_run(args.folder)
    figures = summarize(stored)
    print(json.dumps(figures, indent=2) if args.json else report_text(figures), flush=True)
    target = Path(args.html or Path(args.folder, "report.html"))
    try:
        target.write_bytes(page(stored, figures))
    except OSError as error:
        problem = f"cannot write {target} ({error.strerror}); name another place with --html"
        if args.html:
            raise InputError(problem) from None
        print(problem, file=sys.stderr)  # A run on a read-only disk still has its figures.
    else:
        print(f"\nCharts and diffs: {target}", file=sys.stderr)
    return 0
