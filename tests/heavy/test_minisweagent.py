"""mini-swe-agent's own agent and stock configs, with its own scripted model."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from docker_host import without_namespaces

from patchbench.errors import InputError
from patchbench.integrations.minisweagent import PatchBenchEnvironment
from patchbench.limits import FREE_COMMANDS

pytestmark = pytest.mark.skipif(
    not find_spec("minisweagent"), reason="needs the extra: pip install '.[minisweagent]'"
)

EXAMPLE = Path(__file__).parents[2] / "examples" / "mini_swe_agent.py"
FIX = "sed -i 's/+/*/' buggy_code.py"
DONE = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"


@pytest.fixture(scope="module")
def mini(tmp_path_factory):
    """Imported with an empty config folder, rather than that of whoever runs the tests."""
    empty = str(tmp_path_factory.mktemp("config"))
    with mock.patch.dict(os.environ, MSWEA_GLOBAL_CONFIG_DIR=empty, MSWEA_SILENT_STARTUP="1"):
        from minisweagent import config, environments
        from minisweagent.agents import default
        from minisweagent.models import test_models
    return SimpleNamespace(
        config=config, environments=environments, agents=default, models=test_models
    )


@pytest.fixture
def play(mini, make_task, tasks_dir):
    make_task(max_steps=1)

    def play(*commands, stock="mini.yaml", used=0, **limits):
        config = mini.config.get_config_from_spec(mini.config.builtin_config_dir / stock)
        ours = "patchbench.integrations.minisweagent.PatchBenchEnvironment"
        settings = {"environment_class": ours, "task_id": "demo", "tasks": tasks_dir}
        outputs = [mini.models.make_output("", [{"command": c}], cost=0) for c in commands]
        template = config["model"]["observation_template"]
        model = mini.models.DeterministicModel(outputs=outputs, observation_template=template)
        with mini.environments.get_environment(config["environment"] | settings) as env:
            env._env.episode.commands = used
            agent = mini.agents.DefaultAgent(model, env, **config["agent"] | limits)
            result = agent.run(env.task)
        return result, env, agent

    return play


@pytest.mark.parametrize(
    "stock", ["default.yaml", "mini.yaml", "mini_textbased.yaml", "benchmarks/swebench.yaml"]
)
def test_the_agent_solves_a_task_with_a_stock_config(play, stock):
    look = "echo $PAGER; python -m pytest -q"
    result, env, agent = play(look, f"{DONE}; false", FIX, f"{DONE} && git diff", stock=stock)
    assert result["exit_status"] == "Submitted" and "+    return x * 2" in result["submission"]
    assert (env.info["end"], env.info["score"]) == ("solved", 1)
    assert "It gives wrong answers." in agent.messages[1]["content"]
    assert "cat" in agent.messages[3]["content"] and "1 failed" in agent.messages[3]["content"]
    assert json.loads(json.dumps(agent.serialize()))["info"]["patchbench"]["all_tests_pass"]


def test_the_swebench_config_works_where_the_project_is_not_at_testbed(play):
    with without_namespaces():
        assert play(FIX, DONE, stock="benchmarks/swebench.yaml")[1].info["end"] == "solved"


def test_an_agent_that_meets_its_own_limit_has_its_work_submitted(play):
    result, env, _ = play(FIX, step_limit=1)
    assert (result["exit_status"], env.info["end"]) == ("LimitsExceeded", "solved")


def test_an_agent_that_uses_up_its_commands_has_its_work_submitted(play):
    result, env, _ = play(FIX, "git checkout .", used=FREE_COMMANDS - 1)
    assert (result["exit_status"], env.info["end"]) == ("LimitsExceeded", "solved")


def test_a_timeout_a_folder_and_bad_settings(mini, monkeypatch):
    monkeypatch.setenv("API_KEY", "sk-private")
    with PatchBenchEnvironment("easy_01", timeout=0.2) as env:
        assert env.execute({"command": "sleep 30"})["returncode"] == 124
        env.execute({"command": "mkdir 'a b'"}, timeout=30)
        assert env.execute({"command": "pwd"}, "a b", timeout=30)["output"].endswith("/a b\n")
        assert "sk-private" not in str(env.get_template_vars())
    with pytest.raises(InputError, match="timeout"):
        PatchBenchEnvironment("easy_01", timeout=-1)


def test_the_example_solves_a_task_of_toolz_and_reads_no_config_of_the_users(tmp_path):
    config = tmp_path / "config" / "mini-swe-agent"
    config.mkdir(parents=True)
    (config / ".env").write_text("MSWEA_GLOBAL_CALL_LIMIT=1\n")  # If read, it stops the agent.
    env = {**os.environ, "MSWEA_GLOBAL_CONFIG_DIR": str(config)}
    command = [sys.executable, EXAMPLE, "--out", tmp_path / "run"]
    shown = subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(shown)
    before, _, after = shown.partition("$ git apply")
    assert " failed" in before and " passed" in after and "Submitted: solved" in after
    trajectory = json.loads((tmp_path / "run" / "trajectory.json").read_text())
    assert trajectory["info"]["patchbench"]["score"] == 1
