"""Roles and what they inherit from."""


class Roles:
    """An acyclic graph of roles, each linked to its parents."""

    def __init__(self):
        self._parents = {}

    def __contains__(self, role):
        return role in self._parents

    def require(self, role):
        """Raise KeyError unless the role exists."""
        if role not in self:
            raise KeyError(role)

    def add(self, name, parents=()):
        """Define a role; ValueError if it exists, KeyError if a parent does not."""
        if name in self:
            raise ValueError(f"{name} already exists")
        for parent in parents:
            self.require(parent)
        self._parents[name] = set(parents)

    def inherit(self, role, parent):
        """Make role inherit from parent; ValueError if that would close a cycle."""
        if role in self.lineage(parent):
            raise ValueError(f"{role} would inherit from itself")
        self._parents[role].add(parent)

    def remove(self, role):
        """Delete a role and link its children to its parents."""
        inherited = self._parents.pop(role)
        for parents in self._parents.values():
            if role in parents:
                parents.remove(role)
                parents.update(inherited)

    def lineage(self, role):
        """Return {name: fewest links away} for the role itself and all of its ancestors."""
        distances = {role: 0}
        queue = [role]
        while queue:
            current = queue.pop(0)
            for parent in sorted(self._parents[current]):
                if parent not in distances:
                    distances[parent] = distances[current] + 1
                    queue.append(parent)
        return distances
