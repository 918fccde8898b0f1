"""Rewrites the calls that visible tests were seen to make as plain scripts."""

import ast
import builtins
import keyword
import re
from collections.abc import Collection, Iterator

from patchbench.forge.checks import calls
from patchbench.forge.checks.scenarios import Scenario, scenarios
from patchbench.forge.reports.statements import used_by
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project

_MODULES = ("collections", "datetime", "decimal", "fractions", "operator")
_OPERATORS = {
    "eq": "{} == {}", "ne": "{} != {}", "lt": "{} < {}", "le": "{} <= {}", "gt": "{} > {}",
    "ge": "{} >= {}", "add": "{} + {}", "sub": "{} - {}", "mul": "{} * {}", "truediv": "{} / {}",
    "floordiv": "{} // {}", "mod": "{} % {}", "pow": "{} ** {}", "and": "{} & {}",
    "or": "{} | {}", "xor": "{} ^ {}", "lshift": "{} << {}", "rshift": "{} >> {}",
    "matmul": "{} @ {}", "neg": "-{}", "pos": "+{}", "invert": "~{}",
    "contains": "{1} in {0}", "getitem": "{}[{}]", "setitem": "{}[{}] = {}",
    "delitem": "del {}[{}]",
}  # fmt: skip


def scripts_from_calls(
    grader: Grader, project: Project, tests: Collection[str]
) -> Iterator[list[ast.stmt]]:
    if sample := calls.sample_of(tests):
        made = calls.record_calls(grader, calls.watched(project), sample, twin=False)
        yield from map(script_of, scenarios(made))


def script_of(scenario: Scenario) -> list[ast.stmt]:
    steps = [ast.parse(step.partition(" = ")[2], mode="eval").body for step in scenario]
    used, writer, lines = {name for step in steps for name in used_by(step)}, _Writer(), []
    steps = [writer.visit(step) for step in steps]
    taken = {*writer.imports, *_MODULES, *dir(builtins), *keyword.kwlist}
    taken |= {node.arg for step in steps for node in ast.walk(step) if isinstance(node, ast.arg)}
    names: dict[str, str] = {}
    for step, call in zip(scenario, steps, strict=True):
        for node in ast.walk(call):
            if isinstance(node, ast.Name):
                node.id = names.get(node.id, node.id)
        if (variable := step.partition(" = ")[0]) in used:
            names[variable] = name = _name_for(call, taken)
            taken.add(name)
            lines += [f"{name} = {_spelt(call)}", name]
        else:
            lines.append(_spelt(call))
    body = ast.parse("\n".join(lines))
    imports = [f"import {module}" for module in _MODULES if module in used_by(body)]
    imports += [f"from {module} import {name}" for name, module in writer.imports.items()]
    return [*ast.parse("\n".join(imports)).body, *body.body]


def _name_for(call: ast.expr, taken: Collection[str]) -> str:
    """`cache` for `LRUCache(…)`, and `result` for a call of a function."""
    classes = re.findall(r"[A-Z][a-z]+", ast.unparse(getattr(call, "func", call)))
    stem = classes[-1].lower() if classes else "result"
    return next(n for n in (stem, *(f"{stem}{i}" for i in range(2, 99))) if n not in taken)


def _spelt(call: ast.expr) -> str:
    match call:
        case ast.Call(ast.Attribute(ast.Name("operator"), name), args):
            spelling = _OPERATORS.get(name.strip("_"), "")
            if spelling and spelling.count("{") == len(args):
                return spelling.format(*(f"({ast.unparse(argument)})" for argument in args))
    return ast.unparse(call)


class _Writer(ast.NodeTransformer):
    """`_module("a.b").f` becomes `f`, with an import."""

    def __init__(self) -> None:
        self.imports: dict[str, str] = {}

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        match node.value:
            case ast.Call(ast.Name("_module"), [ast.Constant(str() as module)]):
                self.imports[node.attr] = module
                return ast.Name(node.attr, ast.Load())
        return self.generic_visit(node)
