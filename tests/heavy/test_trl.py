"""examples/grpo.py under a real GRPOTrainer, on CPU. It proves the plumbing, not learning.

A tiny model never fixes a bug, and rewards that are all zero would prove little. So this one has a
token for a whole right answer and a token for a half-right one, and starts out torn between them.
"""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("trl", reason="needs the extra: pip install '.[trl]'")

import pandas
import torch
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM
from trl.chat_template_utils import qwen2_5_chat_template

from patchbench.integrations.trl import dataset, environment, make_dataset
from patchbench.prompts import rendering

EXAMPLE = Path(__file__).parents[2] / "examples" / "grpo.py"
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
REWARDS = {"one reply": "patch_reward", "tools": "RepairEnvironment", "shell": "ShellEnvironment"}
RIGHT, HALF = "x * 2", "6 if x == 3 else x + 2"
PROBES = """
from buggy_code import double

def probe_three():
    return double(3)

def probe_four():
    return double(4)
"""


def answer(expression, way):
    code = f"def double(x):\n    return {expression}\n"
    if way == "one reply":
        return f"```python\n{code}```"
    call = {"name": "write", "arguments": {"path": "buggy_code.py", "text": code}}
    if way == "shell":  # It never submits, so the adapter must.
        command = f"sed -i 's/x + 2/{expression}/' buggy_code.py"
        call = {"name": "bash", "arguments": {"command": command}}
    return f"<tool_call>\n{json.dumps(call)}\n</tool_call>"


def save_torn_model(folder, way):
    """It gives one of the answers or none, then ends its turn."""
    # A small vocabulary, since nearly all of the trainer's time would go on logits.
    corpus = [inspect.getsource(module) for module in (environment, rendering, dataset)]
    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER).train_new_from_iterator(corpus, 1000)
    tokenizer.chat_template = qwen2_5_chat_template  # The tokenizer's own has no tools.
    answers = [answer(RIGHT, way), answer(HALF, way)]
    tokenizer.add_tokens(answers)
    ids, end = tokenizer.convert_tokens_to_ids(answers), tokenizer.eos_token_id
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        num_hidden_layers=1,
        eos_token_id=end,
        max_position_embeddings=8192,
        **sizes,
    )
    model = LlamaForCausalLM(config)
    layer, embeddings = model.model.layers[0], model.model.embed_tokens.weight
    with torch.no_grad():
        for weight in (layer.self_attn.o_proj.weight, layer.mlp.down_proj.weight):
            weight.zero_()
        embeddings[:] = torch.eye(16)[0]
        embeddings[ids] = torch.eye(16)[1]
        model.lm_head.weight.zero_()
        model.lm_head.weight[[*ids, end], 0] = 8
        model.lm_head.weight[end, 1] = 8
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model


@pytest.mark.parametrize("way", REWARDS)
def test_grpo_takes_two_steps_on_the_rewards_of_the_grader(make_task, tasks_dir, tmp_path, way):
    make_task(probes=PROBES)
    before = save_torn_model(tmp_path / "model", way)
    out = tmp_path / "run"
    options = ["--split", "custom", "--tasks", tasks_dir, "--steps", "2", "--out", out]
    flags = [] if way == "one reply" else [f"--{way}"]
    subprocess.run([sys.executable, EXAMPLE, tmp_path / "model", *options, *flags], check=True)
    logged = pandas.concat(map(pandas.read_parquet, (out / "completions").glob("*.parquet")))
    rewards = list(logged[REWARDS[way]])
    said = [str(list(chat)) for chat in logged.completion]
    expected = [1 if RIGHT in text else 0.45 if HALF in text else 0 for text in said]
    assert len(rewards) == 16 and set(expected) == {0, 0.45, 1}
    assert rewards == pytest.approx(expected)
    state = json.loads((out / "trainer_state.json").read_text())
    assert state["global_step"] == 2
    assert all(step["grad_norm"] > 0 for step in state["log_history"][:2])
    after = LlamaForCausalLM.from_pretrained(out)
    assert not torch.equal(after.lm_head.weight, before.lm_head.weight)


def test_the_size_of_a_prompt_includes_the_tools():
    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER)
    tokenizer.chat_template = qwen2_5_chat_template
    prompts = make_dataset("core", tools=True)["prompt"]
    bare = min(len(tokenizer.apply_chat_template(p, return_dict=False)) for p in prompts)
    with pytest.raises(ValueError, match="the shortest prompt has"):
        make_dataset("core", tools=True, tokenizer=tokenizer, max_prompt_tokens=bare + 100)
    assert len(make_dataset("core", tools=True, tokenizer=tokenizer, max_prompt_tokens=8192)) == 9
