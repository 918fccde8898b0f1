"""Shortening a run of whole groups of checks, where that cannot change how it ends."""

from dataclasses import replace

from patchbench.backends.interface import OUTLINE, CheckJob, Mark, Outcomes
from patchbench.grading.imports import newly_used, watched_modules
from patchbench.grading.studies import GROUPS, Studies
from patchbench.verdict import Checks


class Sparing(Studies):
    def shortened(self, job: CheckJob, selected: Outcomes) -> CheckJob:
        """A job that passes only if `job` would. It is `job` itself if no test can be spared."""
        checks, project, changed = job.checks, job.project, selected.changed
        assert isinstance(checks, Checks)
        if any("::" not in unit or unit.endswith(OUTLINE) for unit in changed):
            return job
        found = {g: study for g in GROUPS if getattr(checks, g) and (study := self.get(job, g))}
        texts = {path: job.changes[path] or "" for path in job.differing_paths()}
        if not found or (named := newly_used(project, texts)) is None:
            return job
        marks = {}
        for group, study in found.items():
            is_followed = group == "visible" and bool(checks.probes or checks.hidden)
            plan = study.marks(changed, getattr(selected.asked, group), is_followed)
            if plan and set(plan.values()) == {Mark.SPARE} and not is_followed:
                checks = replace(checks, **{group: frozenset()})
            elif plan:
                marks[group] = plan
        if not marks and checks is job.checks:
            return job
        imports = watched_modules(project, texts)
        return replace(job, checks=checks, marks=marks, imports=imports, named=named)
