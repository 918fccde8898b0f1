"""A whole agent. Set OPENAI_BASE_URL, OPENAI_API_KEY and MODEL_NAME; name a task, or not."""

import os
import sys

from openai import OpenAI

from patchbench import PatchBenchEnv, parse_action, render

client, env = OpenAI(), PatchBenchEnv()
obs = env.reset(task_id=sys.argv[1] if len(sys.argv) > 1 else "medium_01")
messages = []
while not obs.done and obs.info["status"] != "grader_error":
    messages.append({"role": "user", "content": render(obs)})
    answer = client.chat.completions.create(model=os.environ["MODEL_NAME"], messages=messages)
    reply = answer.choices[0].message.content or ""
    messages.append({"role": "assistant", "content": reply})
    obs = env.step(parse_action(reply))
    print(f"step {obs.step_number}: reward {obs.reward}, score {obs.info['score']}")
print(obs.info["end"])
