"""Runs under the peers' own Python: a JSON request a line in, a JSON answer a line out."""

import json
import os
import sys
import time
from typing import Any

from evalplus.eval import untrusted_check
from human_eval.execution import check_correctness

ENTRY = "parse_row"


def evalplus(code: str, cases: list[Any]) -> bool:
    inputs, answers = [[argument] for argument, _ in cases], [answer for _, answer in cases]
    status, _ = untrusted_check("humaneval", code, inputs, ENTRY, answers, 0, [0.0] * len(cases))
    return bool(status == "pass")


def human_eval(code: str, cases: list[Any]) -> bool:
    lines = [f"    assert candidate({argument!r}) == {answer!r}" for argument, answer in cases]
    test = "\n".join(["def check(candidate):", *lines])
    problem = {"task_id": "", "prompt": "", "test": test, "entry_point": ENTRY}
    return bool(check_correctness(problem, code, timeout=3.0)["passed"])


def fork(code: str, cases: list[Any]) -> bool:
    pid = os.fork()
    if pid == 0:
        try:
            names: dict[str, Any] = {}
            exec(code, names)
            os._exit(not all(names[ENTRY](argument) == answer for argument, answer in cases))
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


for line in sys.stdin:
    name, code, cases = json.loads(line)
    started = time.perf_counter()
    passed = {"evalplus": evalplus, "human_eval": human_eval, "fork": fork}[name](code, cases)
    print(json.dumps([passed, time.perf_counter() - started]), flush=True)
