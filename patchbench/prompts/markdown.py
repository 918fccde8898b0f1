"""Taking a reply apart: thinking, prose and fenced blocks. One pass over the lines for each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

THINKING = "(?:think|thinking|thought|reasoning)"
THINKING_START = re.compile(rf"^[ \t]*+<{THINKING}>", re.MULTILINE)
THINKING_END = re.compile(rf"</{THINKING}>")
ANSWER_TAGS = re.compile(r"^[ \t]*+</?answer>|</answer>[ \t]*+$", re.MULTILINE)
FENCE = re.compile(r"([ \t]*+)(`{3,}+|~{3,}+)([^`]*+)")
FENCE_AFTER_PROSE = re.compile(r"([^`]*+)(`{3,}+)([A-Za-z]\w*+)[ \t]*+")
# Escapes, comments and quotes are all that decides whether a line ends inside a string.
LEXEME = re.compile(r"""\\.|#|\"\"\"|'''|"|'""")
CODE_START = re.compile(
    r"(?:async )?def \w++ ?[(\[]|class \w++ ?[(:\[]|from [\w.]++ import |@\w|[rR]?[\"']{3}"
    r"|import [\w.]++(?:$|,| as | *+#)|[A-Za-z_]\w*+(?:: [^=]{1,80}+| ?)= ?\S"
)
DIFF_START = re.compile(r"diff --git |--- \S|@@|\*\*\* (?:Begin Patch|Update File:)")
PATH = re.compile(r"(?<![\w./-])(?:[\w.-]++/)*+[\w-]++\.pyi?(?![\w/-]|\.\w)")
LABEL_WORDS = re.compile(
    r"(?i)\b(?:file(?:name|path)?|path|fixed|updated|corrected|new|\d)\b|[\W_]"
)
PYTHON = ("", "python", "python3", "py", "py3")
LABEL_CHARS = 400


@dataclass(frozen=True, slots=True)
class Block:
    info: str  # what follows the opening fence
    intro: str  # the last line of prose before it
    text: str
    closed: bool = True

    @property
    def language(self) -> str:
        return _language(self.info)

    @property
    def is_diff(self) -> bool:
        starts_as_one = DIFF_START.match(self.text.lstrip("\n")) and "@@" in self.text
        return self.language in ("diff", "patch", "udiff") or bool(starts_as_one)

    @property
    def label(self) -> str | None:
        """The file that the fence, the line above or a first comment says this block is."""
        if named := PATH.search(self.info):
            return named[0]
        first = self.text.lstrip("\n").partition("\n")[0]
        comment = lone_path(first) if first.startswith("#") else None
        return lone_path(self.intro) or comment or mentioned_path(self.intro)


def _language(info: str) -> str:
    word = re.split(r"[\s:]", info.strip(), maxsplit=1)[0].lower()
    return "python" if word.endswith(".py") else word


def lone_path(line: str) -> str | None:
    """The path in a line that holds little else, such as `### File: pkg/a.py`."""
    found = PATH.search(line) if len(line) <= LABEL_CHARS else None
    return found[0] if found and not LABEL_WORDS.sub("", line.replace(found[0], " ")) else None


def mentioned_path(line: str) -> str | None:
    """The one source that a line such as "Here is the new pkg/a.py:" introduces."""
    if len(line) > LABEL_CHARS or not line.rstrip("* ").endswith(":"):
        return None
    paths = {path for path in PATH.findall(line) if not is_test_path(path)}
    return paths.pop() if len(paths) == 1 else None


def is_test_path(path: str) -> bool:
    name = path.rpartition("/")[2]
    return name.startswith("test_") or name.endswith("_test.py")


def without_thinking(reply: str) -> tuple[str, bool]:
    """What the model said after its drafts, and whether it stopped while still thinking."""
    start = offset = 0
    for line in reply.split("\n"):
        if tags := list(THINKING_END.finditer(line)):
            before, after = line[: tags[-1].start()], line[tags[-1].end() :]
            quoted = any(mark in before and mark in after for mark in "\"'")
            if not quoted and not before.lstrip().startswith("# "):
                start = offset + tags[-1].end()
        offset += len(line) + 1
    if not start and THINKING_START.match(reply.lstrip()) and (end := THINKING_END.search(reply)):
        start = end.end()
    answer = reply[start:].lstrip(" ") if start else reply
    unfinished = THINKING_START.search(answer)
    return ANSWER_TAGS.sub("", answer[: unfinished and unfinished.start()]), bool(unfinished)


def string_after(line: str, quote: str) -> str:
    """The triple quote that is open after a line of Python, given the one open before it."""
    for lexeme in LEXEME.findall(line):
        if not quote:
            if lexeme == "#":
                break
            quote = "" if lexeme[0] == "\\" else lexeme
        elif lexeme.startswith(quote):
            quote = ""
    return quote if len(quote) == 3 else ""


def split(text: str) -> tuple[list[Block], list[str]]:
    """The fenced blocks, and the lines outside them."""
    lines = text.split("\n")
    blocks, prose = _split(lines, mind_strings=True)
    if blocks and not blocks[-1].closed:
        # Perhaps an excerpt began a docstring that it never ended, hiding the fences after it.
        simple = _split(lines, mind_strings=False)
        if simple[0] and simple[0][-1].closed:
            return simple
    return blocks, prose


def _split(lines: list[str], mind_strings: bool) -> tuple[list[Block], list[str]]:
    blocks, prose = [], []
    code = (line for line in lines if line.strip() and not line.startswith("#"))
    bare_code = CODE_START.match(next(code, ""))
    intro = quote = ""
    rest = iter(lines)
    for line in rest:
        opening = None if quote else FENCE.fullmatch(line) or FENCE_AFTER_PROSE.fullmatch(line)
        if opening is None:
            prose.append(line)
            intro = line.strip() or intro
            quote = string_after(line, quote) if bare_code else ""
            continue
        lead, fence, info = opening.groups()
        indent = 0 if lead.strip() else len(lead)
        text, closed = _body(rest, fence, indent, mind_strings and _language(info) in PYTHON)
        intro = (lead.strip() or intro)[-LABEL_CHARS - 1 :]
        blocks.append(Block(info.strip()[:LABEL_CHARS], intro, text, closed))
        intro = ""
    return blocks, prose


def _body(lines: Iterator[str], fence: str, indent: int, python: bool) -> tuple[str, bool]:
    body: list[str] = []
    quote, closed = "", False
    for line in lines:
        python = python and not (not body and DIFF_START.match(line))
        bare = line.strip()
        if not quote and bare.endswith(fence):
            # In a diff, a fence that is indented by one is a line of context.
            if not bare.strip(fence[0]):
                closed = python or len(line) - len(line.lstrip()) <= indent
            elif python and fence[0] == "`" and "#" not in line and "`" not in bare.rstrip("`"):
                closed = not string_after(line, "")
                body += [line.rstrip().rstrip("`")] * closed
            if closed:
                break
        body.append(line)
        quote = string_after(line, quote) if python else ""
    # A block inside a list is indented with its fence.
    if not any(line[:indent].strip() for line in body):
        body = [line[indent:] for line in body]
    return "".join(line + "\n" for line in body), closed
