"""mini-swe-agent's own agent solves a task that is forged from toolz on the spot.

    pip install '.[minisweagent]'
    python examples/mini_swe_agent.py

The model is a script, so no key is needed, and the script is told the answer: this shows the
plumbing, not skill. For a real model, use `minisweagent.models.get_model(NAME, config["model"])`.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from patchbench.evaluation.diffs import unified_diff
from patchbench.integrations.minisweagent import PatchBenchEnvironment
from patchbench.tasks.index import open_index

LINES_SHOWN = 4

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("--out", type=Path, default=Path("runs/mini-swe-agent"))
args = parser.parse_args()

# On import, mini-swe-agent loads the keys in your own config folder. A script needs none of them.
with tempfile.TemporaryDirectory() as no_config:
    os.environ.update(MSWEA_GLOBAL_CONFIG_DIR=no_config, MSWEA_SILENT_STARTUP="1")
    from minisweagent.agents.default import DefaultAgent
    from minisweagent.config import builtin_config_dir, get_config_from_spec
    from minisweagent.models.test_models import DeterministicModel, make_output

tasks = args.out / "tasks"
forge = ["forge", "toolz==1.0.0", "--out", tasks, "--count", "1"]
subprocess.run([sys.executable, "-m", "patchbench", *forge], check=True, stdout=sys.stderr)
index = open_index(tasks)
task = index.load(index.own_ids[0])

fix = unified_diff({path: task.sources.get(path) for path in task.solution}, task.solution)
wrong_line = next((line[1:].strip() for line in fix.split("\n") if line.startswith("- ")), "def ")
commands = [
    "ls",
    "python -m pytest -q --tb=no | tail -n 2",
    f"grep -nF -- {shlex.quote(wrong_line)} {shlex.join(task.solution)}",
    f"git apply <<'EOF'\n{fix}EOF",
    "python -m pytest -q --tb=no | tail -n 1",
    "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT",
]
model = DeterministicModel(outputs=[make_output(c, [{"command": c}], cost=0) for c in commands])

config = get_config_from_spec(builtin_config_dir / "default.yaml")
with PatchBenchEnvironment(task_id=task.id, tasks=tasks, **config["environment"]) as env:
    agent = DefaultAgent(model, env, **config["agent"], output_path=args.out / "trajectory.json")
    result = agent.run(env.task)

for message in agent.messages:
    if message["role"] == "assistant":
        print(f"$ {message['content']}")
    elif output := message.get("extra", {}).get("raw_output"):
        lines = output.splitlines()
        print(*lines[:LINES_SHOWN], *["..."] * (len(lines) > LINES_SHOWN), sep="\n")
print(
    f"{result['exit_status']}: {env.info['end']}, with {env.info['tests_passing']} visible tests "
    f"and {env.info['hidden_passing']} hidden checks passing"
)
