"""Play a split under `verifiers`, through its own OpenEnv adapter.

verifiers 0.4 and PatchBench need different versions of `mcp`, so each gets an environment:

    patchbench serve                                      # in PatchBench's
    pip install 'verifiers[openenv]>=0.4,<0.5' uv         # in another, then with API_KEY set:
    python examples/under_verifiers.py MODEL http://localhost:8000/v1
"""

import argparse
import json
import tempfile

import httpx
from openenv import GenericEnvClient
from verifiers.v1.cli.eval.main import main as vf_eval
from verifiers.v1.tasksets.openenv import taskset

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("model")
parser.add_argument("base_url", help="the model's OpenAI-compatible endpoint")
parser.add_argument("--server", default="http://127.0.0.1:7860", help="PatchBench's address")
parser.add_argument("--split", default="core")
parser.add_argument("--out", default="runs/verifiers")
args = parser.parse_args()

# verifiers' adapter drops an episode, with all that it has earned, at a reply that is not a bare
# and valid JSON action. With these two replacements, such a reply is read or costs one step.
send = GenericEnvClient.step


def last_json_object(reply, schema):
    action, start = {"no_action": "Reply with one JSON object that fits action_schema."}, 0
    while (start := reply.find("{", start)) >= 0:
        try:
            found, start = json.JSONDecoder(strict=False).raw_decode(reply, start)
        except ValueError:
            start += 1
        else:
            action = found if found.keys() & schema["properties"].keys() else action
    return action


async def forgiving_step(client, action):
    try:
        return await send(client, action)
    except RuntimeError as refusal:
        if "VALIDATION_ERROR" not in str(refusal):
            raise
        return await send(client, {"no_action": str(refusal)})


taskset.parse_action, GenericEnvClient.step = last_json_object, forgiving_step

size = httpx.get(args.server).raise_for_status().json()["splits"][args.split]
# The adapter adds step rewards up. Under `progress` the sum is the best score, and 1 when solved.
resets = [{"split": args.split, "index": i, "reward_mode": "progress"} for i in range(size)]
config = {
    "model": args.model,
    "client": {"base_url": args.base_url, "api_key_var": "API_KEY"},
    "env": {
        "taskset": {"id": "openenv", "base_url": args.server, "resets": resets},
        # The model only talks, so it needs no sandbox of its own. Its replies hold JSON actions.
        "player": {"harness": {"id": "null"}, "runtime": {"type": "subprocess"}},
    },
    "max_concurrent": 8,
    "output_dir": args.out,
    "push": False,
}
with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
    json.dump(config, file)
    file.flush()
    vf_eval(["@", file.name])
