"""Reads the lists in requirements files and in tox.ini."""

import codecs
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from patchbench.forge.discovery.metadata import read_sections
from patchbench.text import normalised

_FILE = re.compile(
    r"((tests?|testing|ci)/)?([\w.-]*(requirements?|reqs)[\w.-]*|requirements?/[\w.-]+)\.(txt|in|pip)"
)
_INCLUDE = re.compile(r"(?:-r|--requirement)[ =]*(\S+)")
_FACTORS = re.compile(r"([\w!,.{} -]+):\s+(.*)")


def in_files(root: Path, paths: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    for path in filter(_FILE.fullmatch, paths):
        stem = path.rpartition(".")[0]
        if path.endswith(".txt") or f"{stem}.txt" not in paths:
            yield stem, list(_followed([f"-r {path}"], ".", root, paths, set()))


def _followed(
    lines: Iterable[str], folder: str, root: Path, paths: Sequence[str], seen: set[str]
) -> Iterator[str]:
    """The lines, with the project's own files read in. Options, such as an index, are dropped."""
    for raw in lines:
        line = re.sub(r"(^|\s)#.*|\s--hash.*|^\s*(-e|--editable)[ =]*", "", raw).strip()
        if include := _INCLUDE.fullmatch(line):
            path = posixpath.normpath(posixpath.join(folder, include[1]))
            if path in paths and path not in seen:
                seen.add(path)
                inner = _text((root / path).read_bytes()).replace("\\\n", " ").split("\n")
                yield from _followed(inner, posixpath.dirname(path), root, paths, seen)
        elif line and not line.startswith("-"):
            yield line


def _text(data: bytes) -> str:
    # PowerShell saves the output of `pip freeze` as UTF-16.
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return normalised(data.decode("utf-16" if utf16 else "utf-8", "replace"))


def in_tox_ini(root: Path, paths: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """A line for some factors alone, such as `lint: ruff`, is listed under those factors."""
    sections = read_sections(root / "tox.ini")

    def substitute(match: re.Match[str]) -> str:
        return sections.get(match[1], {}).get(match[2], "")

    for section, options in sections.items():
        kind, _, name = section.partition(":")
        if kind != "testenv":
            continue
        for option, form in (
            ("deps", "{}"),
            ("extras", ".[{}]"),
            ("dependency_groups", "group:{}"),
        ):
            text = re.sub(r"\{\[([^\]]+)\](\w+)\}", substitute, options.get(option, ""))
            for line in re.sub(r"\{tox_?(inidir|root)\}(/|\{/\})", "", text).splitlines():
                conditional = _FACTORS.fullmatch(line.strip())
                factors, value = conditional.groups() if conditional else ("", line)
                values = [value] if option == "deps" else re.findall(r"[\w.-]+", value)
                lines = _followed(map(form.format, values), ".", root, paths, set())
                label = re.sub(r"![\w.]+", "", factors).strip("-, ")
                yield f"{name} {label}".strip() or "test", list(lines)
