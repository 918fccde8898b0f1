"""Turn a project with a pytest suite into verified tasks."""

import argparse
import gc
import shlex
import sys
from pathlib import Path

from patchbench import limits
from patchbench.cli import options
from patchbench.errors import InputError, UnmetNeedError
from patchbench.text import printable

DEFAULT_COUNT = 250
# The forge holds a project's syntax trees, which the collector would walk at every few parses.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="SOURCE",
        help="a folder, an sdist, a git URL, a package's name, or name==version",
    )
    parser.add_argument("--preset", choices=["libraries"], help="pinned libraries, for SOURCE")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a tasks directory")
    parser.add_argument(
        "--count",
        type=int,
        metavar="N",
        help=f"the most tasks to keep from each project (default for a SOURCE: {DEFAULT_COUNT})",
    )
    parser.add_argument(
        "--hard", action="store_true", help="keep only hard tasks, which need a large project"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="picks the bugs")
    parser.add_argument(
        "--skip",
        action="append",
        default=[],
        metavar="PATTERN",
        help="do without these tests: a file, a folder or a test's name; may be repeated",
    )
    options.add_environment(parser)


def run(args: argparse.Namespace) -> int:
    if args.source is None and not args.preset and len(args.added) > 1:
        args.source = args.added.pop()  # `--with` takes many words, and so took this one too.
    _check(args)

    from patchbench.forge.bugs.reach import is_large, reads_for
    from patchbench.forge.bugs.target import Tally
    from patchbench.forge.discovery.found import open_source
    from patchbench.forge.preset import LIBRARIES, open_library
    from patchbench.forge.progress import summary
    from patchbench.forge.projects import forge_project
    from patchbench.forge.setups import Wishes
    from patchbench.grading.grader import shared_grader

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    total, wishes = Tally(), Wishes.parse(args.python, args.added)
    refused = []
    try:
        if args.preset:  # All are fetched first, so that a missing one is known at once.
            sources = [(open_library(pin), library.tasks) for pin, library in LIBRARIES.items()]
        else:
            sources = [(open_source(args.source, args.skip), DEFAULT_COUNT)]
        for source, count in sources:
            texts = source.layout.sources.values()
            if args.hard and not is_large(texts):
                if args.preset:
                    continue
                raise InputError(
                    f"Hard tasks need more code than an agent's {limits.FREE_LOOKUPS} free reads "
                    f"show, and {source.program} takes {reads_for(texts)}. Forge it without --hard."
                )
            count = args.count or count
            try:
                tally = forge_project(
                    shared_grader(), source, args.out, count, args.seed, wishes, args.hard
                )
            except (InputError, UnmetNeedError) as error:
                if not args.preset:
                    raise
                print(f"{source.program}: {printable(str(error))}", file=sys.stderr)
                refused.append(source.program)
                continue
            print(summary(source.program, tally), flush=True)
            total.add(tally)
    except KeyboardInterrupt:
        print(options.RESUME, file=sys.stderr)
        return 130
    except OSError as error:
        raise InputError(f"{error}. Mend that, and the same command goes on from here.") from error
    if args.preset:
        print(summary("all libraries", total))
    if refused:
        raise InputError(f"These could not be forged, for the reasons above: {', '.join(refused)}.")
    if not total.kept:
        kind, need = ("hard", "run many") if args.hard else ("sound", "check more")
        print(f"No bug made a {kind} task. The project needs tests that {need} of its functions.")
        return 1
    print(f"List them with: patchbench tasks list --tasks {shlex.quote(str(args.out))}")
    return 0


def _check(args: argparse.Namespace) -> None:
    if (args.source is None) == (args.preset is None):
        raise InputError("Give either a SOURCE to forge or --preset libraries.")
    if args.preset and (args.skip or args.python or args.added):
        raise InputError("--skip, --python and --with go with a SOURCE, not with --preset.")
    options.check_count(args.count)
    options.check_out(args.out, args.source)
