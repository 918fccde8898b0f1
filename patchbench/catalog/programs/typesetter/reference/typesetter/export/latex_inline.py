"""LaTeX for running text and for the cells of tables."""

from ..nodes import NBSP, SOFT_HYPHEN
from ..structure.tabledata import owners
from .base import Writer, is_inner, substitute

_SPECIAL = {char: "\\" + char for char in "#$%&_{}"} | {
    "\\": "\\textbackslash{}",
    "~": "\\textasciitilde{}",
    "^": "\\textasciicircum{}",
}
_TYPOGRAPHY = {NBSP: "~", SOFT_HYPHEN: "\\-", "—": "---", "–": "--", "…": "\\dots{}"}
_ADDRESS = {"%": "\\%", "#": "\\#", "\\": "\\%5C", "{": "\\%7B", "}": "\\%7D"}
_COLUMN_KEYS = {"left": "l", "center": "c", "right": "r", "decimal": "r"}


def command(name, *arguments, option=None):
    """A command with its arguments."""
    bracketed = "" if option is None else f"[{option}]"
    return "\\" + name + bracketed + "".join(f"{{{argument}}}" for argument in arguments)


def environment(name, lines, suffix=""):
    """Lines between a beginning and an end."""
    return [command("begin", name) + suffix, *lines, command("end", name)]


def label_of(node):
    """The command that names a labelled node, or nothing."""
    return command("label", node.label) if node.label else ""


class LatexText(Writer):
    """Writes inline nodes and grids, and notes the packages that they need."""

    escapes = _SPECIAL | _TYPOGRAPHY

    def __init__(self, model):
        super().__init__(model)
        self.packages = set()

    def span_code(self, node):
        return command("texttt", substitute(node.value, _SPECIAL))

    def span_strong(self, node):
        return command("textbf", self.spans(node.children))

    def span_emphasis(self, node):
        return command("emph", self.spans(node.children))

    def span_linebreak(self, node):
        return "\\newline\n"

    def span_footnote(self, node):
        return command("footnote", self.inline(node.children))

    def span_link(self, node):
        text = self.spans(node.children)
        if is_inner(node):
            return text or self.escape(node.url)
        self.packages.add("hyperref")
        address = substitute(node.url, _ADDRESS)
        return command("href", address, text) if text else command("url", address)

    def span_reference(self, node):
        if node.form == "page" and node.targets:
            return "page~" + command("pageref", node.targets[0].label)
        return self.spans(node.children)

    def span_indexmark(self, node):
        self.packages.add("makeidx")
        entry = "!".join(self.escape(level) for level in node.path)
        if node.see is not None:
            entry += f"|see{{{self.escape(node.see)}}}"
        return command("index", entry)

    def _cell(self, table, cell, row):
        text = self.inline(cell.children) if row == cell.row else ""
        if cell.rowspan > 1 and row == cell.row:
            self.packages.add("multirow")
            text = command("multirow", cell.rowspan, "*", text)
        if cell.colspan > 1:
            key = "c" if row < table.header_rows else _COLUMN_KEYS[table.aligns[cell.column]]
            text = command("multicolumn", cell.colspan, key, text)
        return text

    def tabular(self, table):
        """The grid of a table."""
        lines = []
        for row, cells in enumerate(owners(table)):
            texts = [self._cell(table, cell, row) for cell in dict.fromkeys(cells)]
            lines.append(" & ".join(texts) + " \\\\")
            if row + 1 == table.header_rows:
                lines.append("\\hline")
        keys = "".join(map(_column_key, table.aligns, table.widths))
        return environment("tabular", lines, f"{{{keys}}}")


def _column_key(align, width):
    kind, amount = width
    if kind == "fixed":
        return f"p{{{amount}ex}}"
    if kind == "percent":
        return f"p{{{amount / 100:.2f}\\linewidth}}"
    return _COLUMN_KEYS[align]
