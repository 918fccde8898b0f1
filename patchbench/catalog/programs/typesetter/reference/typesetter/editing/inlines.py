"""Markup for inline nodes that have been read but not yet resolved."""

import re

from ..layout.measure import display_width
from ..nodes import NBSP, SOFT_HYPHEN

_GLUE = "\U000f0000"
_SIGNS = {"strong": "*", "emphasis": "_"}
_MARKER = re.compile(r"[-+:]|=+\*?")
_STRUCTURAL = re.compile(r"[-+:>]|=+\*?|-{2,}|@[a-z]+|(?:%%|```).*")


def _glued(text):
    return text.replace(" ", _GLUE)


def _command(name, subject, extra=""):
    return f"[{name}:{_glued(subject)}|{extra}]" if extra else f"[{name}:{_glued(subject)}]"


def _text(node):
    if node.literal:
        return "\\/" if node.value == SOFT_HYPHEN else "\\" + _glued(node.value)
    return re.sub(r"\$\{|\{#", r"\\\g<0>", node.value.replace(NBSP, "~"))


def _is_term(node):
    first = node.children[0]
    return first.kind == "indexmark" and first.position == node.position


def _styled(node):
    if _is_term(node):
        mark, shown = node.children
        extra = "" if shown.value == mark.path[-1] else shown.value
        return _command("term", "!".join(mark.path), _glued(extra))
    return _SIGNS[node.kind] + _write(node.children) + _SIGNS[node.kind]


def _index_mark(node):
    if node.see is None:
        return _command("index", "!".join(node.path))
    return _command("see", "!".join(node.path), _glued(node.see))


def _citation(node):
    return _command(node.form, ", ".join(node.keys), _glued(node.locator.replace(NBSP, "~")))


_WRITERS = {
    "text": _text,
    "code": lambda node: f"`{_glued(node.value)}`",
    "strong": _styled,
    "emphasis": _styled,
    "linebreak": lambda node: "\\\n",
    "link": lambda node: _command("link", node.url, _write(node.children)),
    "reference": lambda node: _command(node.form, ", ".join(node.labels)),
    "citation": _citation,
    "footnote": lambda node: f"[fn:{_write(node.children)}]",
    "indexmark": _index_mark,
}


def _write(nodes):
    return "".join(_WRITERS[node.kind](node) for node in nodes)


def _words(run):
    return [word.replace(_GLUE, " ") for word in run.split(" ") if word]


def inline_markup(nodes):
    """The markup of inline nodes, with line ends only at forced breaks."""
    return "\n".join(" ".join(_words(run)) for run in _write(nodes).split("\n"))


def _units(words):
    units = []
    for word in words:
        if units and _STRUCTURAL.fullmatch(word):
            units[-1] += " " + word
        elif len(words) > 1 and _MARKER.fullmatch(word):
            units.append("\\" + word)
        else:
            units.append(word)
    return units


def _fill(units, width):
    lines = []
    for unit in units:
        if lines and display_width(f"{lines[-1]} {unit}") <= width:
            lines[-1] += " " + unit
        else:
            lines.append(unit)
    return lines


def filled_markup(nodes, width):
    """The markup of a paragraph as lines."""
    runs = _write(nodes).split("\n")
    return [line for run in runs for line in _fill(_units(_words(run)), width)]


def quoted_markup(nodes):
    """The markup of a caption as a directive's argument."""
    return '"' + inline_markup(nodes).replace('"', '\\"') + '"'
