"""Grading on a Ray cluster."""

from patchbench.integrations.extras import require

require("ray", "ray")

from patchbench.integrations.ray.cluster import connect  # noqa: E402
from patchbench.integrations.ray.grader import RayGrader, grade_many  # noqa: E402

__all__ = ["RayGrader", "connect", "grade_many"]
