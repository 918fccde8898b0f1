"""Takes a documented option out of a project, and writes the request to put it back."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate
from textwrap import dedent, indent

import libcst as cst

from patchbench.forge.bugs.codebase import Codebase, Function
from patchbench.forge.bugs.folding import UNKNOWN, Folder, UnfoldableError, literal
from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import Splice, descendants, last_name, variable
from patchbench.syntax import is_private

KIND = "missing_feature"
_MOST_FUNCTIONS = 5
_MOST_DOC_CHARS = 1500


def missing_features(codebase: Codebase) -> Iterator[Mutation]:
    takers: dict[tuple[str, str], list[Function]] = defaultdict(list)
    for function in codebase.functions:
        parameters = function.scope.node.params
        for parameter in [*parameters.params, *parameters.kwonly_params]:
            if literal(parameter.default) is not UNKNOWN:
                takers[parameter.name.value, repr(literal(parameter.default))].append(function)
    for (name, _), functions in takers.items():
        for group in _calling_each_other(functions):
            try:
                if len(group) <= _MOST_FUNCTIONS:
                    yield _without_option(codebase, name, group)
            except (UnfoldableError, cst.CSTValidationError):
                continue


def _calling_each_other(functions: Sequence[Function]) -> list[list[Function]]:
    groups: list[list[Function]] = []
    for function in functions:
        linked = [g for g in groups if any(_calls(function, f) or _calls(f, function) for f in g)]
        groups = [g for g in groups if g not in linked]
        groups.append([*(f for g in linked for f in g), function])
    return groups


def _calls(caller: Function, callee: Function) -> bool:
    called = (last_name(node.func) for node in caller.scope.nodes if isinstance(node, cst.Call))
    return callee.called_as in called


def _without_option(codebase: Codebase, name: str, takers: Sequence[Function]) -> Mutation:
    """Raises UnfoldableError unless the option is public and documented, and has a branch."""
    offered = [f for f in takers if not any(map(is_private, re.split(r"\W+", f.place)))]
    if not offered or is_private(name) or _is_passed_by_others(codebase, name, takers):
        raise UnfoldableError
    default = _parameter(takers[0], name).default or cst.Name("None")
    variables = {function: [name] for function in takers}
    for function in takers:
        for field, readers in _kept_in_fields(codebase, function, name):
            for reader in [function, *readers]:
                variables.setdefault(reader, []).append(field)

    parts, branches, docs = [], 0, []
    for function, names in variables.items():
        folder, node = Folder(names, default), function.scope.node
        folded = folder.fold(_without_parameter(node, name) if function in takers else node)
        text, said = _undocumented(_code(function, folded), folded, name)
        parts += [function.mutation(KIND, edit) for edit in _edits(function, text)]
        branches += folder.branches
        docs += said
    in_spec = re.search(rf"`[^`\n]*\b{name}\b[^`\n]*`", codebase.project.spec)
    if not branches or not (docs or in_spec) or len("".join(docs)) > _MOST_DOC_CHARS:
        raise UnfoldableError
    return replace(parts[0], others=tuple(parts[1:]), request=_request(name, offered, docs))


def _request(name: str, offered: Sequence[Function], docs: Sequence[str]) -> str:
    signatures = []
    for function in offered:
        code = function.scope.source.module.code_for_node(function.scope.node.params)
        parameters = re.sub(r"^(self|cls), ", "", " ".join(code.split())).rstrip(",")
        signatures.append(f"`{function.scope.name.removesuffix('.__init__')}({parameters})`")
    wish = f"Please add an option `{name}`, as in {' and '.join(signatures)}."
    return "\n\n".join([wish, *(indent(dedent(doc), "    ") for doc in dict.fromkeys(docs))])


def _parameter(function: Function, name: str) -> cst.Param:
    parameters = function.scope.node.params
    return next(p for p in [*parameters.params, *parameters.kwonly_params] if p.name.value == name)


def _is_passed_by_others(codebase: Codebase, name: str, takers: Sequence[Function]) -> bool:
    """Whether a call would be left that still passes the option."""
    for taker in takers:
        positional = [p.name.value for p in taker.scope.node.params.params]
        positional = [each for each in positional if each not in ("self", "cls")]
        for call in codebase.calls.get(taker.called_as, ()):
            passed = [arg.value for arg in call.node.args if variable(arg.keyword) == name]
            by_place = sum(not (arg.keyword or arg.star) for arg in call.node.args)
            if name in positional[:by_place]:
                return True
            if passed and not (call.caller in takers and variable(passed[0]) == name):
                return True
    return False


def _kept_in_fields(
    codebase: Codebase, function: Function, name: str
) -> Iterator[tuple[str, list[Function]]]:
    """Each `self.x` that a constructor keeps the option in, with the methods that use it."""
    for node in function.scope.nodes if function.scope.name.endswith(".__init__") else ():
        if isinstance(node, cst.Assign) and variable(node.value) == name:
            field = variable(node.targets[0].target)
            word = re.compile(rf"\.{field.removeprefix('self.')}\b")
            own = [
                f
                for f in codebase.functions
                if (f.path, f.owner) == (function.path, function.owner)
            ]
            readers = [f for f in own if word.search(f.scope.code(f.scope.node))]
            inside = sum(f.scope.code(f.scope.node).count(field) for f in readers)
            if inside != sum(
                len(word.findall(text)) for text in codebase.project.reference.values()
            ):
                raise UnfoldableError
            yield field, [reader for reader in readers if reader is not function]


def _without_parameter(node: cst.FunctionDef, name: str) -> cst.FunctionDef:
    before = node.params
    changes: dict[str, object] = {
        group: [p for p in getattr(before, group) if p.name.value != name]
        for group in ("params", "kwonly_params")
    }
    if not changes["kwonly_params"] and isinstance(before.star_arg, cst.ParamStar):
        changes["star_arg"] = cst.MaybeSentinel.DEFAULT
    after = before.with_changes(**changes)
    [*_, old], new = _parameters(before), _parameters(after)
    if new and new[-1] is not old:  # It takes over the comma and the line break of the last one.
        ending = {"comma": old.comma, "whitespace_after_param": old.whitespace_after_param}
        after = cst.ensure_type(
            after.deep_replace(new[-1], new[-1].with_changes(**ending)), type(after)
        )
    return node.with_changes(params=after)


def _parameters(node: cst.Parameters) -> list[cst.Param]:
    listed = [*node.posonly_params, *node.params, node.star_arg, *node.kwonly_params]
    return [each for each in [*listed, node.star_kwarg] if isinstance(each, cst.Param)]


def _code(function: Function, node: cst.FunctionDef) -> str:
    """The function's text from its `def` on, at its own depth."""
    source = function.scope.source
    depth = source.positions[function.scope.node].start.column
    bare = node.with_changes(decorators=(), leading_lines=(), lines_after_decorators=())
    if not depth:
        return source.module.code_for_node(bare)
    # Inside a block, so that the lines of its strings stay where they are.
    start = source.span(function.scope.node)[0]
    block = cst.IndentedBlock([bare], indent=source.text[start - depth : start])
    return source.module.code_for_node(block).removeprefix("\n")


def _undocumented(text: str, node: cst.FunctionDef, name: str) -> tuple[str, list[str]]:
    """The text without what its docstring says of the option, and those passages."""
    word, said = re.compile(rf"\b{name}\b"), []
    if node.get_docstring() is not None:
        string = next(n for n in descendants(node.body) if isinstance(n, cst.BaseString))
        before = after = cst.Module([]).code_for_node(string)
        entry = (
            rf"^( +)(:param [^:\n]*\b{name}:|:type {name}:|{name}( \(.*\))? ?:).*\n(\1 +\S.*\n)*"
        )
        line = r" *[^\s\"'].*"
        paragraph = rf"\n\n(?=(?:{line}\n)*?.*\b{name}\b){line}(?:\n{line})*(?=\n\n|\n *[\"']{{3}})"
        for pattern in (entry, paragraph):
            said += [found[0].strip("\n") for found in re.finditer(pattern, after, re.MULTILINE)]
            after = re.sub(pattern, "", after, flags=re.MULTILINE)
        if "\n\n\n" not in before:
            after = re.sub(r"\n{3,}", "\n\n", after)
        text = text.replace(before, _closed_up(after) if said else after, 1)
        if word.search(after):
            raise UnfoldableError
    if re.search(rf"#.*{word.pattern}", text):
        raise UnfoldableError
    return text, said


def _closed_up(docstring: str) -> str:
    """Without blank lines at its end, and on one line if no more is left."""
    body, quotes = docstring[:-3], docstring[-3:]
    text, _, margin = body.rpartition("\n")
    if margin.strip():
        return docstring
    text = text.rstrip()
    return f"{text}\n{margin}{quotes}" if "\n" in text or text[-1] in "\"'" else text + quotes


def _edits(function: Function, text: str) -> Iterator[Splice]:
    """The runs of lines in which the function differs from `text`."""
    source, where = function.scope.source, function.scope.source.positions[function.scope.node]
    start, end = source.line_starts[where.start.line - 1], source.line_starts[where.end.line]
    old, new = source.text[start:end].splitlines(keepends=True), text.splitlines(keepends=True)
    offsets = list(accumulate(map(len, old), initial=start))
    for kind, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            yield Splice(offsets[i], offsets[j], "".join(new[k:m]))
