"""Finds the files from which an agent or a patch could copy the right program.

Lines are compared without their spaces, quotes, comments and the marks of a diff, so a copy is
found in a patch, a notebook, an editor's swap file or an archive, and after reformatting.
"""

import ast
import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from patchbench.syntax import Function, outermost, parse
from patchbench.tasks.mentions import PROBES, Mentions
from patchbench.tasks.task import Changes, Project
from patchbench.tasks.unpacking import contents

_MOST = 0.7  # of a file's or a function's lines
_FUNCTION_LINES = 4  # Shorter functions are often alike by chance.
_CONTEXT_LINES = 2
_SHORT_LINE, _TELLING_LINE = 6, 20

_BREAKS = bytes.maketrans(b"\0\r`", b"\n\n\n")
_LINE = re.compile(rb"(?m)^[-+<>!#|:\d]*+([^#\n]+)")
_COMMONPLACE = re.compile(rb"import|from[\w.]+import|@|if__name__|else:|try:|finally:")
_NAME_OR_COMMENT = re.compile(r"""\s*(["']?[\w.]+["']?,?\s*|#.*)""")
_DIFF = re.compile(rb"(?m)^(@@ |\*\*\* |\d+(,\d+)?[acd]\d+(,\d+)?\r?$|<{5,9} SEARCH)")
_BYTECODE = re.compile(rb"(?s)(..\r\n.{12})?[\xe3c].\0\0\0")


def _squeezed(data: bytes) -> bytes:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    data = data.replace(b"\\n", b"\n").replace(b"\\t", b"").replace(b"\\r", b"")
    return data.translate(_BREAKS, b" \t\"'\\,")


def _lines(text: str) -> list[bytes]:
    found = _LINE.findall(_squeezed(text.encode()))
    return [line for line in found if len(line) >= _SHORT_LINE and not _COMMONPLACE.match(line)]


def _passages(text: str) -> Iterator[tuple[set[bytes], int]]:
    """The code of the file and of each function, with how many of its lines make a copy.

    Docstrings, lists of names and long signatures do not count: documentation, imports and type
    stubs repeat them. Nor do comments, since every file may start with the same licence.
    """
    tree = parse(text) or ast.Module([], [])
    lines = ["" if _NAME_OR_COMMENT.fullmatch(line) else line for line in text.split("\n")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            first, last = node.lineno - 1, node.end_lineno or node.lineno
        elif isinstance(node, Function):
            first, last = node.lineno, node.body[0].lineno - 1
        else:
            continue
        lines[first:last] = [""] * len(lines[first:last])
    whole = set(_lines("\n".join(lines)))
    yield whole, max(2, int(_MOST * len(whole)) + 1)
    for _, function in outermost(tree):
        own = set(_lines("\n".join(lines[function.lineno - 1 : function.end_lineno])))
        yield own, max(_FUNCTION_LINES, int(_MOST * len(own)) + 1)


def copies_of(reference: Mapping[str, str], files: Mapping[str, bytes]) -> set[str]:
    """The `files` that hold most of a source or of one of its functions, or a patch to a source."""
    needed: list[int] = []
    passages_with = defaultdict(list)
    for text in reference.values():
        for lines, enough in _passages(text):
            for line in lines:
                passages_with[line].append(len(needed))
            needed.append(enough)

    # However short a source is, its very text is a copy.
    exact = {_squeezed(text.encode()).strip() for text in reference.values() if _lines(text)}

    def is_copy(data: bytes) -> bool:
        if _BYTECODE.match(data):
            return any(path.rpartition("/")[2].encode() in data for path in reference)
        if (squeezed := _squeezed(data)).strip() in exact:
            return True
        held = passages_with.keys() & _LINE.findall(squeezed)
        if held and _DIFF.search(data) and any(path.encode() in data for path in reference):
            return True
        counts = Counter(passage for line in held for passage in passages_with[line])
        return any(count >= needed[passage] for passage, count in counts.items())

    others = files.keys() - reference.keys()
    return {path for path in others if any(map(is_copy, contents(files[path])))}


@dataclass(frozen=True, slots=True)
class _Fix:
    """One place where the broken program differs from the right one."""

    right: list[bytes]  # the lines that only the right program has
    wrong: list[bytes]
    around: list[bytes]  # the right lines there, with their neighbours

    def is_hinted_in(self, data: bytes, squeezed: bytes) -> bool:
        if _DIFF.search(data):
            return any(line in squeezed for line in (*self.right, *self.wrong))
        found = [line for line in self.right if line in squeezed]
        in_place = sum(line in squeezed for line in self.around) > 1
        return any(in_place or len(line) >= _TELLING_LINE for line in found)

    def is_whole_in(self, squeezed: bytes) -> bool:
        if self.right:
            return all(line in squeezed for line in self.right)
        return all(line in squeezed for line in self.around) and not any(
            line in squeezed for line in self.wrong
        )


def _fixes(right: str, wrong: str) -> Iterator[_Fix]:
    old, new = _lines(wrong), _lines(right)
    old_text, new_text = b"\n".join(old), b"\n".join(new)
    if old == new:  # The bug lies in what is not compared, such as indentation.
        yield _Fix([], [], new)
    for kind, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield _Fix(
                [line for line in new[k:m] if line not in old_text],
                [line for line in old[i:j] if line not in new_text],
                new[max(0, k - _CONTEXT_LINES) : m + _CONTEXT_LINES],
            )


class _Answer:
    """What a bug's fix looks like in another file."""

    def __init__(self, project: Project, bug: Changes) -> None:
        right = project.reference
        self._sources = {p: right[p] for p, text in bug.items() if right.get(p, text) != text}
        self._fixes = [f for p, text in self._sources.items() for f in _fixes(text, bug[p] or "")]

    def hinted_in(self, files: Mapping[str, bytes]) -> set[str]:
        def hints(data: bytes) -> bool:
            squeezed = _squeezed(data)
            return any(fix.is_hinted_in(data, squeezed) for fix in self._fixes)

        hinting = {path for path, data in files.items() if any(map(hints, contents(data)))}
        return hinting | copies_of(self._sources, files)

    def copied_in(self, files: Mapping[str, bytes]) -> set[str]:
        def holds(data: bytes) -> bool:
            squeezed = _squeezed(data)
            return bool(_BYTECODE.match(data)) or any(f.is_whole_in(squeezed) for f in self._fixes)

        holding = {path: data for path, data in files.items() if any(map(holds, contents(data)))}
        return copies_of(self._sources, holding) if holding else set()


def _intact_sources(project: Project, bug: Changes) -> dict[str, bytes]:
    return {p: text.encode() for p, text in project.reference.items() if bug.get(p, text) == text}


def withholding_the_fix(project: Project, bug: Changes) -> tuple[Project, tuple[str, ...]]:
    """The project without the files that give the fix away, and their paths.

    A file that the project's code asks for has to stay; `needed_copies` names those.
    """
    collected = {*project.settings.tests, *project.settings.hidden_tests}
    trees = [
        {p: data for p, data in tree.items() if p not in collected and not _is_conftest(p)}
        for tree in (project.support, project.hidden)
    ]
    sources = {p: data for p, data in _intact_sources(project, bug).items() if p not in bug}
    if not (sources or any(trees)):
        return project, ()
    answer = _Answer(project, bug)
    found = answer.copied_in(sources).union(*(answer.hinted_in(tree) for tree in trees if tree))
    if found:
        mentions = Mentions(project)
        found = {path for path in found if not mentions.asks_for(path)}
    if not found:
        return project, ()
    rest = replace(
        project,
        reference={p: text for p, text in project.reference.items() if p not in found},
        support={p: data for p, data in project.support.items() if p not in found},
        hidden={p: data for p, data in project.hidden.items() if p not in found},
        executable=project.executable - found,
    )
    return rest, tuple(sorted(found))


def _is_conftest(path: str) -> bool:
    return path.rpartition("/")[2] == "conftest.py"


def needed_copies(project: Project, bug: Changes) -> list[str]:
    """The files that still hold a copy of the fixed code, tests and probes among them."""
    texts = {PROBES: project.probes.encode(), "spec.md": project.spec.encode()}
    trees = (_intact_sources(project, bug), project.support, project.hidden, texts)
    return sorted(set().union(*map(_Answer(project, bug).copied_in, trees)))
