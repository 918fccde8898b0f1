"""Train a model with GRPO, within a token budget that is measured on the tasks themselves.

pip install '.[trl]'
python examples/grpo.py Qwen/Qwen2.5-Coder-1.5B-Instruct --tools
"""

import argparse
import asyncio
import json
import math

from transformers import AutoTokenizer

from patchbench import load_task
from patchbench.integrations.trl import (
    RepairEnvironment,
    ShellEnvironment,
    make_dataset,
    patch_reward,
)

SAMPLE = 32  # tasks on which the budget is measured
ROOM_TO_THINK = 256  # tokens

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("model", help="a name on the Hugging Face Hub, or a folder")
parser.add_argument("--tools", action="store_true", help="episodes by tool calls, not one reply")
parser.add_argument("--shell", action="store_true", help="episodes by tool calls, in a shell")
parser.add_argument("--split", default="train")
parser.add_argument("--tasks", help="a directory of your own tasks")
parser.add_argument("--max-prompt-tokens", type=int, default=4096)
parser.add_argument("--steps", type=int, default=100, help="0 only measures the budget")
parser.add_argument("--out", default="runs/grpo")
args = parser.parse_args()

tokenizer = AutoTokenizer.from_pretrained(args.model)
dataset = make_dataset(
    args.split,
    args.tasks,
    tools=args.tools,
    shell=args.shell,
    max_prompt_tokens=args.max_prompt_tokens,
    tokenizer=tokenizer,
)


async def right_answer(row):
    """A long way to be right: read each broken file, and write the whole of it again."""
    task, env, texts = load_task(row["task_id"], args.tasks), RepairEnvironment(), []
    env.reset(**row)
    for path, right in task.reference.items():
        if right == task.sources.get(path):
            continue
        if args.tools:  # What the tools answer counts against max_completion_length too.
            call = json.dumps({"name": "write", "arguments": {"path": path, "text": right}})
            texts += [await env.read(path), call, await env.write(path, right)]
        else:
            texts.append(f"{path}\n```python\n{right}```")
    return "\n".join(texts)


async def right_answer_in_a_shell(row):
    """The same in a shell, which starts by running the tests."""
    task, env = load_task(row["task_id"], args.tasks), ShellEnvironment()
    env.reset(**row)
    texts = [await env.bash("python -m pytest -x -q")]
    for path, right in task.solution.items():
        arguments = {"command": "create", "path": path, "file_text": right}
        call = json.dumps({"name": "str_replace_editor", "arguments": arguments})
        texts += [await env.str_replace_editor("view", path), call]
    env.get_reward()  # This ends the episode, and removes its folder.
    return "\n".join(texts)


answer = right_answer_in_a_shell if args.shell else right_answer
sample = dataset.shuffle(seed=0).select(range(min(SAMPLE, len(dataset))))
sizes = sorted(len(tokenizer.encode(asyncio.run(answer(row)))) for row in sample)
budget = 64 * math.ceil((sizes[-1] + ROOM_TO_THINK) / 64)
print(f"{len(dataset)} tasks have a prompt of at most {args.max_prompt_tokens} tokens.")
print(f"A right answer takes {sizes[len(sizes) // 2]} tokens (median) and {sizes[-1]} at most.")
print(f"max_completion_length={budget}")

if args.steps:
    import torch
    from trl import GRPOConfig, GRPOTrainer

    gpu = torch.cuda.is_available()
    config = GRPOConfig(
        args.out,
        max_steps=args.steps,
        max_completion_length=budget,
        num_generations=8,
        per_device_train_batch_size=2,
        gradient_accumulation_steps=4,
        use_cpu=not gpu,
        bf16=gpu,
        logging_steps=1,
        log_completions=True,
        num_completions_to_print=1,
        report_to="none",
    )
    rewards = {"reward_funcs": patch_reward}
    if args.shell or args.tools:
        rewards = {"environment_factory": ShellEnvironment if args.shell else RepairEnvironment}
    trainer = GRPOTrainer(args.model, args=config, train_dataset=dataset, **rewards)
    trainer.train()
    trainer.save_model()
    trainer.save_state()
