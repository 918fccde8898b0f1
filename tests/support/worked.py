"""Patches for `medium_01` whose rewards are worked out by hand in docs/rewards.md."""

from patchbench import load_task

BUGGY = load_task("medium_01").sources["buggy_code.py"]


def splitting_only_when(condition):
    return BUGGY.replace('char == ",":', f'char == "," and {condition}:')


SOLVED = splitting_only_when("""current.count('"') != 1""")
ONE_OF_TWO = splitting_only_when("""(current.count('"') != 1 or not fields)""")
HIDDEN_FAILS = splitting_only_when("""(current.count('"') != 1 or line.endswith('"'))""")
ONE_REGRESSION = splitting_only_when("(current or fields)")
