"""Packages as they were on a given day."""

from datetime import date

import pytest
from packaging.requirements import Requirement

from patchbench.venvs import resolve, uv

LATE = (
    "error: No solution found when resolving dependencies\nhint: `late` was filtered by "
    "`exclude-newer` to only include packages uploaded before then."
)


@pytest.mark.parametrize(("first_release", "pins"), [("2021-06-01", ("late==1",)), ("9999", None)])
def test_a_package_with_nothing_by_that_day_alone_gets_a_later_one(
    monkeypatch, first_release, pins
):
    asked = []

    def pip(command, *options, wheels):
        asked.append([option for option in options if option.startswith("--exclude-newer")])
        if asked[-1][-1].rpartition("=")[2] < first_release:
            raise uv.UvError(LATE)
        return "late==1\n"

    monkeypatch.setattr(uv, "pip", pip)
    monkeypatch.setattr(uv, "find_python", str)
    arguments = ("3.8", [Requirement("late")], None, date(2020, 1, 1))
    if pins:
        assert resolve.resolve(*arguments) == pins
        assert asked[-1] == [
            "--exclude-newer=2020-01-01",
            "--exclude-newer-package=late=2022-01-02",
        ]
    else:
        with pytest.raises(uv.UvError):
            resolve.resolve(*arguments)
