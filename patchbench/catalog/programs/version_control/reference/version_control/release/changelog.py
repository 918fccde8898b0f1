"""Telling users what changed between two releases."""

import re
from typing import NamedTuple

from ..history import log
from ..policy.messages import parse_message
from ..support.layout import wrap
from ..support.people import trailer_values

SECTIONS = {"feat": "Added", "fix": "Fixed", "perf": "Improved"}
ORDER = ("Breaking", "Added", "Fixed", "Improved", "Other")
BULLET = r"(?:([^\s:]+): )?(.+?)(?: \((#\d+(?:, #\d+)*)\))?"


class Entry(NamedTuple):
    """One line of a changelog."""

    section: str
    scope: str | None
    text: str
    issues: list


def surviving(commits):
    present = {commit.id for commit in commits}
    cancelled = set()
    for commit in commits:
        undone = present.intersection(trailer_values(commit, "Reverts")) - cancelled
        if undone and commit.id not in cancelled:
            cancelled |= {commit.id, *undone}
    return [commit for commit in reversed(commits) if commit.id not in cancelled]


def _entry(commit, other):
    headline = parse_message(commit.message)
    wording = trailer_values(commit, "Changelog")
    text = wording[-1] if wording else headline.summary
    if wording and text.lower() == "skip":
        return None
    section = "Breaking" if headline.breaking else SECTIONS.get(headline.kind, "Other")
    if section == "Other" and not (other or wording):
        return None
    return Entry(section, headline.scope, text[0].upper() + text[1:], headline.issues)


def changelog_entries(repo, *terms, paths=(), other=False):
    """List the changes of a range that matter to users."""
    issues = {}
    for commit in surviving(log(repo, *terms, paths=paths, merges=False)):
        entry = _entry(commit, other)
        if entry is not None:
            issues.setdefault(entry[:3], set()).update(entry.issues)
    entries = [Entry(*key, sorted(numbers)) for key, numbers in issues.items()]
    return sorted(entries, key=lambda entry: (ORDER.index(entry.section), entry.scope or ""))


def _bullet(entry, width):
    text = entry.text if entry.scope is None else f"{entry.scope}: {entry.text}"
    if entry.issues:
        text += " (" + ", ".join(f"#{number}" for number in entry.issues) + ")"
    return wrap(text, width, "- ", "  ")


def format_changelog(title, entries, width=72):
    """Write entries as a section of a Markdown changelog."""
    blocks = [f"## {title}"]
    for section in ORDER:
        lines = [
            line for entry in entries if entry.section == section for line in _bullet(entry, width)
        ]
        if lines:
            blocks += [f"### {section}", "\n".join(lines)]
    if not entries:
        blocks.append("No notable changes.")
    return "\n\n".join(blocks) + "\n"


def insert_section(document, section):
    if not document.strip():
        return f"# Changelog\n\n{section}"
    start = ("\n" + document).find("\n## ")
    if start < 0:
        return document.rstrip("\n") + "\n\n" + section
    return f"{document[:start]}{section}\n{document[start:]}"


def _read_entry(section, bullet):
    match = re.fullmatch(BULLET, bullet)
    issues = [int(number) for number in re.findall(r"\d+", match[3] or "")]
    return Entry(section, match[1], match[2], issues)


def read_changelog(document):
    """Read a Markdown changelog back into titles and entries."""
    releases = {}
    entries = None
    section = "Other"
    for raw in re.sub(r"\n +(?=\S)", " ", document).split("\n"):
        mark, _, text = raw.rstrip().partition(" ")
        if mark == "##":
            entries = releases.setdefault(text, [])
            section = "Other"
        elif mark == "###":
            section = text if text in ORDER else "Other"
        elif mark == "-" and text and entries is not None:
            entries.append(_read_entry(section, text))
    return releases
