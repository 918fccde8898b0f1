"""Training with TRL's GRPOTrainer: a dataset, and rewards for tool use or for a single reply."""

from patchbench.integrations.trl.dataset import make_dataset
from patchbench.integrations.trl.environment import RepairEnvironment
from patchbench.integrations.trl.reward import patch_reward
from patchbench.integrations.trl.shell import ShellEnvironment

__all__ = ["RepairEnvironment", "ShellEnvironment", "make_dataset", "patch_reward"]
