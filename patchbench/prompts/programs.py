"""Telling a reply's program from the excerpts, examples, tests and output around it."""

import re
from collections.abc import Iterable, Sequence

from patchbench.prompts.markdown import (
    CODE_START,
    COMMAND_START,
    PYTHON,
    Block,
    is_test_path,
    lone_path,
)
from patchbench.prompts.strings import HEREDOC, string_after

ONE_FILE = "buggy_code.py"
TOP_LEVEL = re.compile(r"^(?:async def|def|class) ++(\w++)(?! ++\w++ ++\w)", re.MULTILINE)
BINDS = re.compile(
    r"(?m)^(?:import \w|from [\w.]++ import |[A-Za-z_]\w*+(?:: [^=\n]++)? ?= ?[^=\s])"
)
DEFINED = re.compile(r"^[ \t]*+(?:async def|def|class) (\w++)", re.MULTILINE)
IMPORTS_THE_PROGRAM = re.compile(r"^(?:from|import) buggy_code\b", re.MULTILINE)
TEST_NAME = re.compile(r"test_|Test[A-Z_]|\w*Test(?:s|Case)$")
OUTPUT = re.compile(r">>> |\$ |Traceback |={3}|FAILED |PASSED |\d+ passed|pytest |python3? ")
SAYS_WHOLE = re.compile(r"(?i)\b(?:final|full|complete|whole|entire)\b")
SAYS_FIXED = re.compile(
    r"(?i)\b(?:fix(?:ed)?|correct(?:ed)?|updated|revised|new|patched|after|replace|should)\b"
)
SAYS_OLD = re.compile(r"(?i)\b(?:original|before|old|previous|previously|buggy|instead of)\b")
SAYS_PART = re.compile(
    r"(?i)\b(?:functions?|methods?|class|parts?|portion|snippet|section|excerpt|lines?|only|just"
    r"|add|insert|append|change|modify|update|relevant)\b|\b(?:in|inside) [`*]*+[\w./]+\.py"
)
SAYS_REST_STAYS = re.compile(
    r"(?i)\b(?:unchanged|untouched|omitted|the same|as[ -]is|as (?:it is|they are|before)|rest of"
    r"|the rest|(?:every|no)thing else|no other|only|alone)\b"
)
EDIT_MARKER = re.compile(
    r"(?m)^(?:[ \t]*+(?:<{4,}+|>{4,}+) ?[A-Za-z]++|[ \t]*+<(?i:search|replace|old|new)\w{0,8}>.*+"
    r"|[-*=<>+\[]*+ ?(?:SEARCH|REPLACE(?: WITH)?)[-*=<>+\]: ]*+)[ \t]*+$"
)
SENTENCE = re.compile(
    r"(?:\*\*|[-*] |\d+\. )|[A-Z][a-z']*+,? (?!(?:if|in|is|and|or|for) )[A-Za-z`]"
)
# Each block is compared with the best so far; a bound keeps that linear.
BLOCKS_COMPARED = 32
CAPTION_WORDS = 8


def is_code(block: Block) -> bool:
    text = block.text.strip()
    is_other = block.is_diff or block.is_command or OUTPUT.match(text)
    return block.language in PYTHON and bool(text) and not is_other


def is_test(block: Block) -> bool:
    names = TOP_LEVEL.findall(block.text)
    mostly_tests = 2 * sum(bool(TEST_NAME.match(name)) for name in names) > len(names)
    mostly_tests = mostly_tests and ("assert" in block.text or "raises" in block.text)
    imports = IMPORTS_THE_PROGRAM.search(block.text)
    return mostly_tests or bool(imports) or is_test_path(block.label or "")


def is_program(block: Block) -> bool:
    return is_code(block) and bool(TOP_LEVEL.search(block.text)) and not is_test(block)


def is_usage(block: Block, program: Block) -> bool:
    """Whether `block` calls what `program` defines, and defines none of it again."""
    names = set(TOP_LEVEL.findall(program.text))
    uses = names & set(re.findall(r"\w+", block.text))
    return bool(uses) and not names & set(TOP_LEVEL.findall(block.text))


def final(blocks: Sequence[Block]) -> Block:
    """The last version of one file, passing over what only quotes or uses an earlier block."""
    best, *later = ([b for b in blocks if is_program(b)] or blocks)[-BLOCKS_COMPARED:]
    for block in later:
        if not (_is_old(block) or is_usage(block, best) or _is_excerpt(block, best)):
            best = block
    return best


def _is_old(block: Block) -> bool:
    # A long sentence that mentions the old code more often introduces the new.
    is_caption = len(block.intro.split()) <= CAPTION_WORDS
    return is_caption and bool(SAYS_OLD.search(block.intro)) and not SAYS_FIXED.search(block.intro)


def _is_excerpt(block: Block, program: Block) -> bool:
    if _is_old(program) or SAYS_WHOLE.search(block.intro):
        return False
    if block.text.strip() in program.text and not SAYS_FIXED.search(block.intro):
        return True
    return set(DEFINED.findall(block.text)) < set(DEFINED.findall(program.text))


def whole_files(blocks: Sequence[Block]) -> dict[str, Block]:
    """The files that code blocks give under their paths. Empty if the program has no path."""
    by_path: dict[str, list[Block]] = {}
    for block in blocks:
        # One that starts indented is an excerpt; taken for the file, it would wipe the rest.
        if block.label and not block.first_line[:1].isspace() and _could_be_a_file(block):
            by_path.setdefault(block.label, []).append(block)
    files = {path: final(versions) for path, versions in by_path.items()}
    unnamed = [block for block in blocks if is_program(block) and not block.label]
    if unnamed and not any(is_program(block) for block in files.values()):
        return {}
    if (program := files.get(ONE_FILE)) and len(files) <= BLOCKS_COMPARED:
        files = {path: block for path, block in files.items() if not is_usage(block, program)}
    return {} if files.keys() == {ONE_FILE} else files


def _could_be_a_file(block: Block) -> bool:
    """A file defines or imports something, or is an `__init__.py` with only its docstring."""
    is_empty = lone_path(block.intro) and block.first_line[:3] in ("", '"""')
    return bool(TOP_LEVEL.search(block.text) or BINDS.search(block.text) or is_empty)


def only_file(
    blocks: Sequence[Block], prose: Sequence[str], definitions_only: bool
) -> Block | None:
    """The text of a file whose path is not given."""
    if any(map(is_program, blocks)):
        return final(blocks)
    if bare := _bare_program(prose):
        return bare
    plain = [b for b in blocks if CODE_START.match(b.first_line) and BINDS.search(b.text)]
    return final(plain) if plain and not definitions_only else None


def may_be_excerpt(blocks: Iterable[Block], prose: Sequence[str]) -> bool:
    """Whether the reply gives cause to check, against the file, that no code would be lost."""
    if any(map(SAYS_REST_STAYS.search, prose)):
        return True
    return any(
        block.first_line[:1].isspace()
        or _is_one_definition(block)
        or not (block.label not in (None, ONE_FILE) or TOP_LEVEL.search(block.text))
        or (SAYS_PART.search(block.intro) and not SAYS_WHOLE.search(block.intro))
        for block in blocks
    )


def _is_one_definition(block: Block) -> bool:
    has_body = re.search(r"\n[ \t]++\w", block.text)
    return bool(
        has_body and len(TOP_LEVEL.findall(block.text)) == 1 and not BINDS.search(block.text)
    )


def is_given_whole(blocks: Sequence[Block]) -> bool:
    """Whether a reply with a diff has the whole program too, so that the diff only sums it up."""
    last_diff = max((at for at, block in enumerate(blocks) if block.is_diff), default=-1)
    return any(
        SAYS_WHOLE.search(block.intro) and (at > last_diff or SAYS_FIXED.search(block.intro))
        for at, block in enumerate(blocks)
        if is_program(block)
    )


def outside_strings(lines: Iterable[str]) -> str:
    kept, quote = [], ""
    for line in lines:
        kept += [] if quote else [line]
        quote = string_after(line, quote)
    return "\n".join(kept)


def _bare_program(lines: Sequence[str]) -> Block | None:
    """A program with no fence around it, without the sentences before and after."""
    start = next((at for at, line in enumerate(lines) if CODE_START.match(line)), None)
    if start is None:
        return None
    before = [line.strip() for line in lines[:start] if line.strip()]
    # Code that a command writes or runs is part of that command.
    if any(HEREDOC.search(line) or COMMAND_START.match(line) for line in before):
        return None
    if all(not line.strip() or line.startswith("#") for line in lines[:start]):
        start = 0
    quote, stop = "", len(lines)
    for at in range(start + 1, stop):
        quote = string_after(lines[at - 1], quote)
        if not quote and not lines[at - 1].strip() and SENTENCE.match(lines[at]):
            stop = at
            break
    text = "\n".join(lines[start:stop]).strip("\n") + "\n"
    return Block("", "".join(before[-1:]), text) if TOP_LEVEL.search(text) else None
