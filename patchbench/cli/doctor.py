"""`patchbench doctor`: what holds on this machine."""

import argparse
from contextlib import closing

from patchbench.building.doctor import examine
from patchbench.grading.grader import Grader
from patchbench.workspace import shell_support

_REMEDIES = {
    "landlock": "use Linux 5.13 or later with landlock in its lsm= list, and not under gVisor",
    "seccomp": "use Linux, and install libseccomp (on Debian: apt install libseccomp2)",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits with 0 only if isolation is full and every guard holds."


def run(args: argparse.Namespace) -> int:
    failures = 0
    with closing(Grader(workers=1)) as grader:
        missing, level = grader.missing_guards(), grader.isolation()
        print(f"{'':<7}{'GUARD':<14}A PATCH CANNOT")
        for trial, held in examine(grader):
            failures += not held
            print(f"{'holds' if held else 'FAILS':<7}{trial.guard:<14}{trial.claim}", flush=True)
    failures += _examine_shell()
    print(f"isolation: {level}")
    for guard, why in missing.items():
        print("; ".join(filter(None, [f"no {guard}: {why}", _REMEDIES.get(guard)])))
    if failures or missing:
        print("Here, grade untrusted patches only inside a container or a virtual machine.")
        return 1
    return 0


def _examine_shell() -> int:
    """Returns how many trials failed. A shell that is off is no failure, since it runs nothing."""
    if why_not := shell_support():
        print(f"\nshell: off, as {why_not}")
        return 0
    from patchbench.confinement.jail import support  # These need Linux.
    from patchbench.workspace.doctor import examine_shell

    failures = 0
    print(f"\n{'':<7}{'GUARD':<14}A COMMAND IN THE SHELL CANNOT")
    for trial, held in examine_shell():
        failures += not held
        print(f"{'holds' if held else 'FAILS':<7}{trial.guard:<14}{trial.claim}", flush=True)
    if support().namespaces:
        print("\nshell: on, in namespaces, with /testbed and a loopback of its own")
    else:
        print("\nshell: on, without user namespaces, so with no /testbed and no sockets")
    return failures
