"""A backtracking search for one version of each needed package."""

from .constraints import parse_requirement


class ResolutionError(Exception):
    """The packages cannot be installed together."""


def _consistent(chosen, needs):
    return all(constraint.allows(chosen[name]) for name, constraint in needs if name in chosen)


def _search(index, chosen, needs, locked):
    undecided = [name for name, _ in needs if name not in chosen]
    if not undecided:
        return chosen
    name = min(undecided)
    for release in index.candidates(name, locked.get(name)):
        trial = {**chosen, name: release.version}
        wider = needs + release.requires
        if not _consistent(trial, wider):
            continue
        solution = _search(index, trial, wider, locked)
        if solution is not None:
            return solution
    return None


def resolve(index, requirements, locked=None):
    """Return {name: version} meeting every requirement, or raise ResolutionError.

    Packages are decided alphabetically, trying the locked version and then the newest.
    """
    needs = [parse_requirement(text) for text in requirements]
    pins = {name.lower(): version for name, version in (locked or {}).items()}
    solution = _search(index, {}, needs, pins)
    if solution is None:
        raise ResolutionError("no set of versions meets the requirements")
    return {name: str(version) for name, version in solution.items()}
