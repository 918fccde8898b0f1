"""Taking a reply apart into prose and fenced blocks, in one pass over its lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from patchbench.prompts.strings import heredoc_after, string_after

FENCE = re.compile(r"([ \t]*+)(`{3,}+|~{3,}+)([^`]*+)")
FENCE_AFTER_PROSE = re.compile(r"([^`]*+)(`{3,}+)([A-Za-z]\w*+)[ \t]*+")
# aider fences code with the first five when a file holds backticks. Other scaffolds fence commands.
TAG_FENCE = re.compile(
    r"()(?:<(source|code|pre|codeblock|sourcecode|python|execute_bash|mswea_bash_command|bash)>)"
    r"()\s*+"
)
CODE_START = re.compile(
    r"(?:async )?def \w++ ?[(\[]|class \w++ ?[(:\[]|from [\w.]++ import |@\w|[rR]?[\"']{3}"
    r"|import [\w.]++(?:$|,| as | *+#)|[A-Za-z_]\w*+(?:: [^=]{1,80}+| ?)= ?\S"
)
DIFF_START = re.compile(
    r"diff -[-\w]|--- \S|@@|From [0-9a-f]{40} "
    r"|\*\*\* (?:Begin Patch|(?:Update|Add|Delete) File:)"
)
COMMAND_START = re.compile(
    r"(?:[A-Z_]++=\S*+ ++)*+(?:\$ |edit \d++:|\.{1,2}/|/(?:usr|bin|opt)/"
    r"|(?:ls|cd|cat|echo|printf|grep|rg|find"
    r"|sed|awk|head|tail|nl|wc|git|python[\d.]*+|pytest|pip3?|uv|tox|make|bash|sh|rm|mv|cp|mkdir"
    r"|touch|chmod|tee|patch|apply_patch|export|source|which|pwd|tree|timeout|sudo|conda|submit)"
    r"(?:$| ++(?![=(]|[-+*/|]= )))"
)
PATH = re.compile(r"(?<![\w./-])/?(?:[\w.-]++/)*+[\w-]++\.pyi?(?![\w/-]|\.\w)")
LABEL_WORDS = re.compile(
    r"(?i)\b(?:file(?:name|path)?|path|fixed|updated|corrected|new|\d)\b|[\W_]"
)
PYTHON = ("", "python", "python3", "py", "py3", "source", "code", "pre", "codeblock", "sourcecode")
SHELL = ("bash", "sh", "shell", "zsh", "console", "execute_bash", "mswea_bash_command")
LABEL_CHARS = 400


@dataclass(frozen=True)
class Block:
    info: str  # what follows the opening fence
    intro: str  # the last line of prose before it
    text: str
    closed: bool = True
    lines: range = range(0)  # where it stands in the reply, fences included

    @cached_property
    def language(self) -> str:
        return _language(self.info)

    @cached_property
    def first_line(self) -> str:
        """The first that is neither blank nor a comment."""
        return _first_code(self.text.split("\n"))

    @cached_property
    def is_diff(self) -> bool:
        starts_as_one = DIFF_START.match(self.text.lstrip("\n")) and "@@" in self.text
        return self.language in ("diff", "patch", "udiff") or bool(starts_as_one)

    @property
    def is_command(self) -> bool:
        if self.language in PYTHON:
            return bool(COMMAND_START.match(self.first_line.strip()))
        return self.language in SHELL

    @cached_property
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


def _first_code(lines: list[str]) -> str:
    return next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")


def starts_as_code(lines: list[str]) -> bool:
    return bool(CODE_START.match(_first_code(lines)))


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
    bare_code = starts_as_code(lines)
    intro = quote = ""
    rest = enumerate(lines)
    for at, line in rest:
        forms = (FENCE, FENCE_AFTER_PROSE, TAG_FENCE) if line else ()
        opening = None if quote else next(filter(None, (f.fullmatch(line) for f in forms)), None)
        # A tag around a fence only wraps it.
        if opening and opening.re is TAG_FENCE and "".join(lines[at + 1 : at + 2])[:3] == "```":
            continue
        if opening is None:
            prose.append(line)
            intro = line.strip() or intro
            quote = string_after(line, quote) if bare_code else ""
            continue
        lead, fence, info = opening.groups()
        if opening.re is TAG_FENCE:
            fence, info = f"</{fence}>", fence
        indent = 0 if lead.strip() else len(lead)
        language = _language(info) if mind_strings else "text"
        text, last = _body(rest, fence, indent, language)
        intro = (lead.strip() or intro)[-LABEL_CHARS - 1 :]
        span = range(at, len(lines) if last is None else last + 1)
        blocks.append(Block(info.strip()[:LABEL_CHARS], intro, text, last is not None, span))
        intro = ""
    return blocks, prose


def _body(
    lines: Iterator[tuple[int, str]], fence: str, indent: int, language: str
) -> tuple[str, int | None]:
    """A block's text, and the number of its closing line if it has one."""
    body: list[str] = []
    quote, last = "", None
    for at, line in lines:
        if not body and language in PYTHON and COMMAND_START.match(line):
            language = "bash"
        elif not body and DIFF_START.match(line):
            language = "diff"
        is_code = language in PYTHON or language in SHELL
        bare = line.strip()
        if not quote and bare.endswith(fence):
            if bare == fence or not bare.strip(fence[0]):
                # In a diff, a fence that is indented by one is a line of context.
                last = at if is_code or len(line) - len(line.lstrip()) <= indent else None
            elif is_code and fence[0] == "`" and not re.search("[#`]", bare.rstrip("`")):
                last = None if string_after(line, "") else at
                body += [line.rstrip().rstrip("`")] * (last is not None)
            if last is not None:
                break
        body.append(line)
        if is_code:
            quote = (string_after if language in PYTHON else heredoc_after)(line, quote)
    # A block inside a list is indented with its fence.
    if not any(line[:indent].strip() for line in body):
        body = [line[indent:] for line in body]
    return "".join(line + "\n" for line in body), last
