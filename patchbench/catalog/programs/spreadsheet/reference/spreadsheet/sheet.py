"""The cells of a sheet and the order in which they are recalculated."""

from .evaluator import evaluate
from .names import canonical, in_order, relocate
from .parser import parse


class CycleError(Exception):
    """A formula would depend on itself."""


def _is_formula(content):
    return isinstance(content, str) and content.startswith("=")


class Sheet:
    """Cells whose values are always up to date."""

    def __init__(self):
        self._contents = {}
        self._values = {}
        self._trees = {}
        self._reads = {}

    def _affected(self, start):
        """List start and all its readers, each before any cell that reads it."""
        finished = []

        def visit(name):
            for reader, reads in self._reads.items():
                if name in reads and reader not in finished:
                    visit(reader)
            finished.append(name)

        visit(start)
        return finished[::-1]

    def set(self, name, content):
        """Store content and recalculate; return the names whose value changed, in order."""
        name = canonical(name)
        tree, reads = parse(content[1:]) if _is_formula(content) else (None, set())
        affected = self._affected(name)
        if reads.intersection(affected):
            raise CycleError(f"{name} would depend on itself")
        self._contents[name] = content
        self._trees[name] = tree
        self._reads[name] = reads
        return in_order([cell for cell in affected if self._refresh(cell)])

    def _refresh(self, name):
        """Recalculate one cell and tell whether its value changed."""
        old, tree = self._values.get(name), self._trees[name]
        self._values[name] = self._contents[name] if tree is None else evaluate(tree, self._values)
        return self._values[name] != old

    def get(self, name):
        """Return a cell's value, or None if it is empty."""
        return self._values.get(canonical(name))

    def content(self, name):
        """Return what a cell was set to, or None."""
        return self._contents.get(canonical(name))

    def dependents(self, name):
        """List the direct and indirect readers of a cell, by row and then column."""
        return in_order(self._affected(canonical(name))[1:])

    def copy(self, source, target):
        """Set target to the content of source, shifting a formula's names along."""
        content = self.content(source)
        if _is_formula(content):
            content = relocate(content, source, target)
        return self.set(target, content)
