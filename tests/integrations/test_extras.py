import sys

import pytest

from patchbench.cli import main
from patchbench.integrations.trl import make_dataset


def test_a_dataset_without_its_extra_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(ImportError, match=r"pip install '.\[trl\]'"):
        make_dataset("core")


def test_eval_on_ray_without_its_extra_names_the_extra(monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "patchbench.integrations.ray", raising=False)
    assert main(["eval", "--agent", "noop", "--out", str(tmp_path), "--ray", "local"]) == 2
    assert "pip install '.[ray]'" in capsys.readouterr().err


def test_mini_swe_agent_is_not_imported_until_needed_and_its_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "minisweagent", None)
    from patchbench.integrations.minisweagent import PatchBenchEnvironment

    with pytest.raises(ImportError, match=r"pip install '.\[minisweagent\]'"):
        PatchBenchEnvironment(task_id="easy_01")
