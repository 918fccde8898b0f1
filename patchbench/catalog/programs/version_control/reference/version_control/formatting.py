"""Turning commits and the repository's state into text."""

import re

from . import graph, history, worktree
from .dates import format_time
from .errors import FormatError
from .refs import BRANCHES, REMOTES, short_name
from .revisions import short_id, upstream_ref
from .tags import tagged_commits

PRESETS = {
    "oneline": "{short}{refs:wrap} {subject}",
    "medium": "commit {id}{refs:wrap}\nAuthor: {author} <{email}>\nDate:   {date}\n\n"
    "{message:indent}\n",
}


def decorations(repo, oid):
    """The names that point at a commit: HEAD, branches, remote branches, then tags."""
    refs = repo.refs
    names = []
    if refs.head == oid:
        names.append("HEAD" if refs.branch is None else f"HEAD -> {refs.branch}")
    for name, tip in refs.under(BRANCHES).items():
        if tip == oid and name != refs.branch:
            names.append(name)
    names.extend(name for name, tip in refs.under(REMOTES).items() if tip == oid)
    names.extend(f"tag: {name}" for name, tip in tagged_commits(repo).items() if tip == oid)
    return names


def _date(repo, signed, style):
    return format_time(signed.time, signed.offset, style, repo.time)


def _field(repo, commit, name, date_style):
    if name.startswith("trailer."):
        key = name.partition(".")[2].lower()
        return ", ".join(value for found, value in commit.trailers if found.lower() == key)
    getters = {
        "id": lambda: commit.id,
        "short": lambda: short_id(repo, commit.id),
        "parents": lambda: " ".join(short_id(repo, parent) for parent in commit.parents),
        "subject": lambda: commit.subject,
        "body": lambda: commit.body,
        "message": lambda: commit.message,
        "author": lambda: commit.author.name,
        "email": lambda: commit.author.email,
        "date": lambda: _date(repo, commit.author, date_style),
        "committer": lambda: commit.committer.name,
        "committed": lambda: _date(repo, commit.committer, date_style),
        "refs": lambda: ", ".join(decorations(repo, commit.id)),
    }
    if name not in getters:
        raise FormatError(f"unknown field {name!r}")
    return getters[name]()


def _fit(text, side, width):
    if len(text) > width:
        return text[: width - 2] + ".." if width > 2 else text[:width]
    return text.ljust(width) if side == "<" else text.rjust(width)


def _modify(text, modifier):
    if modifier == "upper":
        return text.upper()
    if modifier == "wrap":
        return f" ({text})" if text else ""
    if modifier == "indent":
        return "\n".join("    " + line if line else "" for line in text.split("\n"))
    if modifier == "slug":
        return re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
    if re.fullmatch(r"[<>]\d+", modifier):
        return _fit(text, modifier[0], int(modifier[1:]))
    raise FormatError(f"unknown modifier {modifier!r}")


def render(repo, commit, template, date_style):
    def substitute(match):
        if match[0] in ("{{", "}}"):
            return match[0][0]
        if match[1] is None:
            raise FormatError("unbalanced brace in the template")
        name, *modifiers = match[1].split(":")
        text = _field(repo, commit, name, date_style)
        for modifier in modifiers:
            text = _modify(text, modifier)
        return text

    return re.sub(r"\{\{|\}\}|\{([^{}]*)\}|[{}]", substitute, template)


def format_log(repo, *terms, template="oneline", date="iso", **filters):
    """Render each commit that `log` gives through a template or a preset.

    `date` is the style of the date fields, as in `format_time`.
    """
    template = PRESETS.get(template, template)
    return [render(repo, commit, template, date) for commit in history.log(repo, *terms, **filters)]


def _advance_lanes(lanes, column, parents):
    fresh = [parent for parent in parents if parent not in lanes]
    lanes[column] = fresh.pop(0) if fresh else None
    for parent in fresh:
        if None in lanes:
            lanes[lanes.index(None)] = parent
        else:
            lanes.append(parent)
    while lanes and lanes[-1] is None:
        lanes.pop()


def _draw_lanes(lanes, column):
    cells = [" " if waiting is None else "|" for waiting in lanes]
    cells[column] = "*"
    return " ".join(cells)


def format_graph(repo, *terms, template="{subject}", date="iso"):
    """Render a range with one column for each line of development."""
    commits = history.log(repo, *terms)
    shown = {commit.id for commit in commits}
    lanes = []
    lines = []
    for commit in commits:
        if commit.id not in lanes:
            lanes.append(commit.id)
        column = lanes.index(commit.id)
        text = render(repo, commit, PRESETS.get(template, template), date)
        lines.append(f"{_draw_lanes(lanes, column)} {text}")
        _advance_lanes(lanes, column, [parent for parent in commit.parents if parent in shown])
    return lines


def _tracking_note(repo):
    full = upstream_ref(repo, repo.refs.branch)
    if full is None:
        return ""
    ahead, behind = graph.divergence(repo.store, repo.refs.head, repo.refs.values[full])
    counts = [f"{word} {count}" for word, count in (("ahead", ahead), ("behind", behind)) if count]
    note = f"...{short_name(full)}"
    return f"{note} [{', '.join(counts)}]" if counts else note


def _position_line(repo):
    if repo.refs.head is None:
        return f"## {repo.refs.branch} (no commits)"
    line = f"## {repo.refs.branch or 'HEAD'}{_tracking_note(repo)}"
    return line if repo.operation is None else f"{line} ({repo.operation})"


def format_status(repo, **options):
    """Return a line about the branch, then one for each entry of `status`."""
    codes = worktree.status(repo, **options)
    return [_position_line(repo), *(f"{code} {path}" for path, code in codes.items())]
