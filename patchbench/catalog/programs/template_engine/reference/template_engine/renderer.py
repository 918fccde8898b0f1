"""Walk a parsed template and produce its text."""

from .expressions import evaluate, holds, split_unquoted
from .filters import escape, to_text
from .lexer import TemplateError
from .parser import parse

MAX_DEPTH = 5


class Renderer:
    """Renders nodes that are `depth` includes below the main template."""

    def __init__(self, partials, depth):
        self._partials = partials
        self._depth = depth

    def run(self, nodes, variables):
        """Return the text of the nodes; `set` statements change `variables`."""
        return "".join(getattr(self, "_" + kind)(variables, *rest) for kind, *rest in nodes)

    def _text(self, variables, text):
        return text

    def _print(self, variables, expression):
        text = to_text(evaluate(expression, variables))
        steps = split_unquoted(expression, "|")[1:]
        if steps and steps[-1] == "raw":
            return text
        return escape(text)

    def _set(self, variables, name, expression):
        variables[name] = evaluate(expression, variables)
        return ""

    def _if(self, variables, condition, body, otherwise):
        return self.run(body if holds(condition, variables) else otherwise, variables)

    def _for(self, variables, name, expression, body, otherwise):
        items = list(evaluate(expression, variables) or ())
        if not items:
            return self.run(otherwise, variables)
        output = ""
        for index, item in enumerate(items, 1):
            remaining = len(items) - index
            loop = {
                "index": index,
                "first": index == 1,
                "last": remaining == 0,
                "remaining": remaining,
            }
            output += self.run(body, {**variables, "loop": loop, name: item})
        return output

    def _include(self, variables, expression):
        name = evaluate(expression, variables)
        if name not in self._partials:
            raise TemplateError(f"unknown partial {name!r}")
        if self._depth >= MAX_DEPTH:
            raise TemplateError("includes are nested too deeply")
        inner = Renderer(self._partials, self._depth + 1)
        return inner.run(parse(self._partials[name]), dict(variables))


def render(source, context, partials=None):
    """Render a template with the variables in `context`, which is left unchanged."""
    return Renderer(partials or {}, 0).run(parse(source), dict(context))
