"""Ignore rules and attributes, read from files in the working tree."""

from .paths import basename, file_path, folders_of, glob_match, relative_to

IGNORE_FILE = ".vcignore"
ATTRIBUTES_FILE = ".vcattributes"


class Pattern:
    """A glob that belongs to the folder of the file it was read from."""

    def __init__(self, text, folder, ignore_case):
        self.folder = folder
        self.ignore_case = ignore_case
        self.folders_only = text.endswith("/")
        text = text.rstrip("/")
        self.anchored = "/" in text
        self.glob = text.lstrip("/")

    def matches(self, path, is_folder=False):
        if self.folders_only and not is_folder:
            return False
        subject = relative_to(path, self.folder) if self.anchored else basename(path)
        return glob_match(self.glob, subject, self.ignore_case)


def _rule_lines(repo, path, name):
    """Yield (folder, source, number, line) for the rules above a path, weakest first."""
    for folder in ["", *folders_of(path)]:
        source = f"{folder}/{name}" if folder else name
        for number, raw in enumerate(repo.files.get(source, "").split("\n"), 1):
            line = raw.strip()
            if line and not line.startswith("#"):
                yield folder, source, number, line


def _excluding_rule(repo, path, is_folder):
    ignore_case = repo.config.get("core.ignorecase")
    verdict = None
    for folder, source, number, line in _rule_lines(repo, path, IGNORE_FILE):
        pattern = Pattern(line.removeprefix("!"), folder, ignore_case)
        if pattern.matches(path, is_folder):
            verdict = None if line.startswith("!") else (source, number, line)
    return verdict


def check_ignore(repo, path):
    """Return the (file, line number, rule) that ignores a path, or None."""
    path = file_path(path)
    if path in repo.index:
        return None
    for folder in folders_of(path):
        rule = _excluding_rule(repo, folder, True)
        if rule is not None:
            return rule
    return _excluding_rule(repo, path, False)


def is_ignored(repo, path):
    return check_ignore(repo, path) is not None


def _assign(values, word):
    if word.startswith("-"):
        values[word[1:]] = False
    elif word.startswith("!"):
        values.pop(word[1:], None)
    elif "=" in word:
        name, _, value = word.partition("=")
        values[name] = value
    else:
        values[word] = True
        if word == "binary":
            values.update(text=False, diff=False, merge=False)


def attributes(repo, path):
    """Return the attributes of a path as a dict, sorted by name."""
    path = file_path(path)
    ignore_case = repo.config.get("core.ignorecase")
    values = {}
    for folder, _, _, line in _rule_lines(repo, path, ATTRIBUTES_FILE):
        glob, *words = line.split()
        if Pattern(glob, folder, ignore_case).matches(path):
            for word in words:
                _assign(values, word)
    return dict(sorted(values.items()))


def looks_binary(*texts):
    return any(text is not None and "\0" in text for text in texts)


def _line_ending(repo, path, text):
    values = attributes(repo, path)
    if looks_binary(text) or values.get("text") is False:
        return None
    if "eol" in values:
        return values["eol"]
    return repo.config.get("core.eol") if values.get("text") else None


def to_stored(repo, path, text):
    """Convert a working file's text to the form that is committed."""
    if _line_ending(repo, path, text) is None:
        return text
    return text.replace("\r\n", "\n")


def to_working(repo, path, text):
    """Convert committed text to the form that the working tree holds."""
    if _line_ending(repo, path, text) != "crlf":
        return text
    return text.replace("\r\n", "\n").replace("\n", "\r\n")


def diffs_as_binary(repo, path, old, new):
    return looks_binary(old, new) or attributes(repo, path).get("diff") is False


def merge_driver(repo, path, *texts):
    """Choose how a file is merged: "text", "binary", "union", "ours" or "theirs"."""
    driver = attributes(repo, path).get("merge")
    if driver in ("ours", "theirs"):
        return driver
    if driver is False or looks_binary(*texts):
        return "binary"
    return "union" if driver == "union" else "text"
