"""What a child is sent, and when."""

from dataclasses import replace

from patchbench.backends.connection import Connection

HIDDEN = """
import math
from unittest.mock import ANY
from buggy_code import double

def test_zebra():
    assert math.isclose(double(4), 8)
"""


def test_nothing_of_a_hidden_check_is_sent_before_the_feedback_is_closed(
    make_task, grader, monkeypatch
):
    task = make_task(hidden=HIDDEN, probes="probe_okapi = lambda: 1")
    slow = {"test_hidden.py::test_zebra": 9.0, "probe_okapi": 9.0}
    task = replace(task, record=replace(task.record, cpu_limits=slow))
    sent, send = [], Connection.send
    monkeypatch.setattr(
        Connection, "send", lambda self, command, **a: [sent.append(a), send(self, command, **a)]
    )
    assert grader.grade(task, task.reference).solved
    secrets = ("hidden", "zebra", "okapi", "math", "'any': True")
    load, visible, probes, hidden = ([s for s in secrets if s in repr(a)] for a in sent)
    assert (load, visible, probes) == ([], [], ["okapi"])
    assert hidden == ["hidden", "zebra", "math", "'any': True"]
