"""Checking what a change puts into files."""

import re
from typing import NamedTuple

from .. import rules, worktree
from ..linediff import split_lines
from ..paths import Selection, folders_of
from ..revisions import show
from ..support.edits import commit_edits, edits_between

MARKER = r"(<{7}|>{7}|\|{7})( .*)?"


class Finding(NamedTuple):
    """A fault in a file, or in one of its lines."""

    path: str
    line: int
    rule: str


def _spellings(snapshot):
    found = {}
    for path in snapshot:
        for name in (*folders_of(path), path):
            found.setdefault(name.lower(), set()).add(name)
    return found


def _collides(spellings, path):
    return any(len(spellings[name.lower()]) > 1 for name in (*folders_of(path), path))


def _minds_spacing(repo, path):
    return rules.attributes(repo, path).get("whitespace") is not False


def _lacks_newline(text):
    return bool(text) and not text.endswith("\n")


class ContentRules:
    """The rules that a project has for the files it takes."""

    def __init__(self, *, width=None, size=None, forbid=(), tab=8):
        self.width = width
        self.size = size
        self.forbid = Selection(forbid) if forbid else None
        self.tab = tab

    def _line_faults(self, text, spacing):
        if re.fullmatch(MARKER, text):
            yield "marker"
        if spacing and text.endswith((" ", "\t")):
            yield "trailing-space"
        if spacing and re.match(r"\t* +\t", text):
            yield "mixed-indent"
        if self.width is not None and len(text.expandtabs(self.tab)) > self.width:
            yield "width"

    def _file_faults(self, edit, spellings):
        if self.forbid is not None and self.forbid.matches(edit.path):
            yield "forbidden"
        if self.size is not None and len(edit.after.encode()) > self.size:
            yield "size"
        if edit.kind != "M" and _collides(spellings, edit.path):
            yield "case"
        if not edit.binary and _lacks_newline(edit.after) and not _lacks_newline(edit.before):
            yield "no-newline"

    def _findings(self, repo, edits, snapshot):
        spellings = _spellings(snapshot)
        found = []
        for edit in edits:
            if edit.kind == "D":
                continue
            found.extend(Finding(edit.path, 0, rule) for rule in self._file_faults(edit, spellings))
            spacing = _minds_spacing(repo, edit.path)
            for sign, number, text in edit.lines():
                if sign == "+":
                    faults = self._line_faults(text, spacing)
                    found.extend(Finding(edit.path, number, rule) for rule in faults)
        return sorted(found)

    def check(self, repo, revision=None):
        """List the findings in a commit, or in what is staged."""
        if revision is None:
            edits = edits_between(repo, worktree.head_snapshot(repo), repo.index)
            return self._findings(repo, edits, repo.index)
        commit = show(repo, revision)
        return self._findings(repo, commit_edits(repo, commit), repo.store.snapshot(commit.id))


def _tidied(edit):
    lines = split_lines(edit.after)
    for _, _, start, end in edit.blocks():
        for index in range(start, end):
            text = lines[index].rstrip("\r\n")
            lines[index] = text.rstrip(" \t") + (lines[index][len(text) :] or "\n")
    return "".join(lines)


def fix_whitespace(repo):
    """Clean the ends of the staged new lines."""
    worktree.require_resolved(repo)
    unstaged = worktree.unstaged_paths(repo)
    fixed = []
    for edit in edits_between(repo, worktree.head_snapshot(repo), repo.index):
        text = _tidied(edit)
        if text != edit.after and _minds_spacing(repo, edit.path):
            repo.index[edit.path] = repo.store.put("blob", text)
            fixed.append(edit.path)
    worktree.write_out(repo, repo.index, [path for path in fixed if path not in unstaged])
    return fixed
