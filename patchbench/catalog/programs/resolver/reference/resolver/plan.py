"""What to do with a solution."""

from .solver import ResolutionError
from .versions import compare


def _graph(index, solution):
    graph = {}
    for name, version in solution.items():
        graph[name] = {needed for needed, _ in index.release(name, version).requires}
    return graph


def install_order(index, solution):
    """List packages after their dependencies, alphabetically where there is a choice."""
    waiting = _graph(index, solution)
    order = []
    for _ in solution:
        ready = [name for name, needs in waiting.items() if needs.issubset(order)]
        if not ready:
            raise ResolutionError("the dependencies form a cycle")
        name = min(ready)
        order.append(name)
        del waiting[name]
    return order


def dependents(index, solution, name):
    """List, sorted, the other packages that need `name` directly or indirectly."""
    graph = _graph(index, solution)
    target = name.lower()
    found = set()
    frontier = [target]
    while frontier:
        current = frontier.pop()
        for package, needs in graph.items():
            if current in needs and package not in found:
                found.add(package)
                frontier.append(package)
    return sorted(found - {target})


def changes(old, new):
    """List by name the (name, action) steps that turn one solution into another."""
    steps = []
    for name in sorted(old.keys() | new.keys()):
        if name not in old:
            steps.append((name, "install"))
        elif name not in new:
            steps.append((name, "remove"))
        else:
            direction = compare(new[name], old[name])
            if direction != 0:
                steps.append((name, "upgrade" if direction > 0 else "downgrade"))
    return steps
