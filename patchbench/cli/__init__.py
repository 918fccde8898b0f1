"""The command line. Each command is a module with `add_arguments` and `run`, loaded when used.

Exit 0: it did its work. 1: it ran, and the answer is no. 2: bad usage or input.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from patchbench import __version__
from patchbench.errors import PatchBenchError

COMMANDS = {
    "serve": ("serve", "run the OpenEnv server"),
    "tasks": ("tasks", "list, show, build, prepare, verify or export tasks"),
    "grade": ("grade", "grade a patch against a task"),
    "doctor": ("doctor", "try each guard and say what holds on this machine"),
    "forge": ("forge", "make tasks from a project that has a pytest suite"),
    "mine": ("mine", "make tasks from the history of a git repository"),
    "cache": ("cache", "show or clear the cache of virtual environments"),
    "import": ("importing", "make tasks from a public data set"),
    "eval": ("evaluate", "play tasks with a model and store the run"),
    "report": ("report", "summarise a run"),
    "compare": ("compare", "say whether two runs differ"),
    "export": ("export", "write a run for fine-tuning, or for SWE-bench's tools"),
}
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    description = "An agent repairs broken Python and is rewarded by really running pytest."
    parser = _Parser(prog="patchbench", description=description)
    parser.add_argument("--version", action="version", version=f"patchbench {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in arguments[:1]:
            module = import_module(f"patchbench.cli.{module_name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    options = _parser(arguments).parse_args(arguments)
    try:
        code: int = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (PatchBenchError, OSError) as error:
        print(f"patchbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("patchbench: interrupted", file=sys.stderr)
        return INTERRUPTED
    return code
