"""What version 0.1.0 offered still works. That version wrote all of tests/data/release_0_1."""

import json
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from patchbench import grade_patch
from patchbench.cli import main
from patchbench.evaluation.folder import read_run
from patchbench.tasks.index import open_index

DATA = Path(__file__).parent / "data" / "release_0_1"
GRADES = json.loads((DATA / "grades.json").read_text())
# From its docs, its examples, inference.py and each `__all__`.
OFFERED = {
    "patchbench": "PatchBenchAction PatchBenchClient PatchBenchEnv PatchBenchError "
    "PatchBenchObservation PatchBenchState grade_many grade_patch load_task parse_action render",
    "patchbench.cli": "main",
    "patchbench.edits": "BadEdit Diff Edit NoEdit Replacement Replacements Rewrite apply",
    "patchbench.errors": "EpisodeError InputError NotFoundError PatchBenchError SandboxError "
    "TaskError UnsoundTaskError",
    "patchbench.evaluation.endpoint": "find_endpoint model_name",
    "patchbench.evaluation.play": "Player play",
    "patchbench.evaluation.records": "AGENTS Episode Job Settings Turn",
    "patchbench.evaluation.text": "one_line table",
    "patchbench.forge.catalog": "main",
    "patchbench.integrations.ray": "RayGrader connect grade_many",
    "patchbench.integrations.trl": "RepairEnvironment make_dataset patch_reward",
    "patchbench.prompts": "SYSTEM_PROMPT parse_action render render_feedback",
    "patchbench.service.app": "create_app",
    "patchbench.tasks.index": "open_index",
}


def assert_holds(now, then):
    """Every value of `then` is in `now`, which may have gained keys."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key])
    else:
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float | list) else then)


@pytest.mark.parametrize("module", OFFERED)
def test_its_names_still_import(module, importable_ray):
    found = import_module(module)
    assert [name for name in OFFERED[module].split() if not hasattr(found, name)] == []


def test_its_written_and_forged_tasks_open_and_grade_the_same():
    index = open_index(DATA / "tasks")
    assert index.own_ids == list(GRADES)
    for task in map(index.load, GRADES):
        for patch, (reward, info) in GRADES[task.id].items():
            now = grade_patch(task, getattr(task, patch))
            assert now[0] == reward
            assert_holds(now[1], info)


def test_its_tasks_still_verify():
    assert main(["tasks", "verify", "--tasks", str(DATA / "tasks")]) == 0


@pytest.mark.parametrize("run", ["text", "tools"])
def test_its_runs_report_the_same_figures(run, tmp_path, capsys):
    page = tmp_path / "page.html"
    assert main(["report", str(DATA / run), "--json", "--html", str(page)]) == 0
    then = json.loads((DATA / f"{run}.json").read_text())
    del then["format"]
    now = json.loads(capsys.readouterr().out)
    assert (now["format"], len(now["tasks"])) == (2, then["tasks"])
    then["task_count"] = then.pop("tasks")
    assert_holds(now, then)
    assert "min(x, high)" in page.read_text()


def test_its_runs_compare_the_same(capsys):
    assert main(["compare", str(DATA / "text"), str(DATA / "tools"), "--json"]) == 0
    then = json.loads((DATA / "compared.json").read_text())
    assert_holds(json.loads(capsys.readouterr().out), then)


def test_its_runs_keep_their_tool_calls():
    [trip] = [episode for episode in read_run(DATA / "tools").episodes if episode.task_id == "trip"]
    calls = [call.name for turn in trip.turns if turn.reply for call in turn.reply.calls]
    assert calls == ["read", "search", "edit"]


@pytest.mark.parametrize(("run", "options"), [("text", []), ("tools", ["--tools"])])
def test_its_command_takes_up_its_finished_run_and_plays_nothing(
    run, options, tmp_path, monkeypatch
):
    monkeypatch.setenv("API_KEY", "none")
    monkeypatch.setattr("patchbench.evaluation.driver.drive", lambda *_: pytest.fail("it played"))
    out = shutil.copytree(DATA / run, tmp_path / run)
    model = ["--model", "scripted", "--base-url", read_run(out).plan.settings.base_url]
    assert main(["eval", "--out", str(out), "--tasks", str(DATA / "tasks"), *model, *options]) == 0
    assert read_run(out) == read_run(DATA / run)
