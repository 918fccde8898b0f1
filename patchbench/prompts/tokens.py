"""What a chat template leaves in a reply: thinking, wrappers around the answer, and end tokens."""

import re

from patchbench.prompts.strings import string_after

# In order: most models, Mistral, Kimi, OpenThoughts and Cohere, gpt-oss with and without its
# special tokens, and Gemma.
_THINK = r"(?:\w{1,12}:)?(?:think|thinking|thoughts?|reasoning)(?:[-_][\w-]{1,60})?"
_NOTES = r"(?:analysis|reason|reflection|scratch_?pad|inner_monologue|plan|planning|draft)"
_OPENS = (
    rf"<\|?(?:{_THINK}|{_NOTES})\|?>|\[{_THINK}\]|◁think▷|<\|(?:begin_of|start)_{_THINK}\|>"
    r"|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>|<\|channel>thought"
)
_CLOSES = (
    rf"<\|?/{_THINK}\|?>|\[/{_THINK}\]|◁/think▷|<\|end(?:_of)?_{_THINK}\|>|<channel\|>"
    r"|assistantfinal|(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>"
)
# These are ordinary words, or end other things too, so they count only after an opening tag.
_CLOSES_IF_OPEN = rf"</{_NOTES}>|<\|end\|>"
TAG = re.compile(rf"(?i)(?P<opens>{_OPENS})|(?P<closes>{_CLOSES})|{_CLOSES_IF_OPEN}")
# Models also use these as headings, which nothing closes.
MAY_BE_HEADING = re.compile(rf"(?i)<{_NOTES}>|\[(?!think\])")
WRAPPER = (
    r"</?(?:answer|solution|response|final_answer|final|output)>"
    r"|<\|(?:begin|start|end)(?:_of)?_(?:solution|response|box|answer)\|>|<\|im_start\|>assistant"
)
WRAPPERS = re.compile(rf"(?i)^[ \t]*+(?:{WRAPPER})|(?:{WRAPPER})[ \t]*+$")
END_TOKEN = (
    r"<[|\uff5c](?:im_end|endof\w++|eo[stm]\w*+|end|end[_▁]of[_▁](?:text|turn|sentence|message)"
    r"|END_\w++|return|call|user|observation|\w*?pad\w*+)[|\uff5c]>|</s>|<(?:\w++:)?(?:eos|pad)>"
    r"|<end_of_turn>|<turn\|>|<EOT>|\[EOS\]|\[\|endofturn\|\]|\[e~\[|<SPECIAL_12>|<extra_id_1>"
)
LAST_TOKEN = re.compile(rf"(?i)(?:{END_TOKEN})\s*+\Z")
# A model that is not stopped at its end token goes on to make up the next turn.
ENDED = re.compile(rf"(?im)^([ \t]*+(?:```|>{{5,9}} ?REPLACE)|\*\*\* End Patch)\s*+(?:{END_TOKEN})")
TOKEN_CHARS = 40


def without_thinking(reply: str) -> tuple[str, bool]:
    """What the model said apart from its drafts, and whether it stopped while still thinking."""
    said: list[str] = []
    thinking = in_fence = False
    quote = ""
    lines = [(line, list(TAG.finditer(line))) for line in reply.split("\n")]
    closings = sum(not tag["opens"] for _, tags in lines for tag in tags)
    for line, tags in lines:
        start = 0
        for tag in tags:
            closings -= not tag["opens"]
            if thinking:
                thinking = bool(tag["opens"]) or _is_quoted(line, tag, lenient=True)
            elif tag["opens"]:
                is_heading = not closings and MAY_BE_HEADING.match(tag[0])
                if quote or in_fence or is_heading or line[start : tag.start()].strip():
                    continue
                thinking = True
            elif tag["closes"] and not _is_quoted(line, tag) and not _is_text(said, quote):
                # The template opened the thinking, so everything so far was a draft.
                said, quote, in_fence = [], "", False
            else:
                continue
            start = tag.end()
        if thinking:
            continue
        line = line[start:].lstrip(" ") if start else line
        said.append(line if quote or (in_fence and "```" not in line) else WRAPPERS.sub("", line))
        in_fence ^= not quote and said[-1].lstrip().startswith("```")
        quote = string_after(line, quote)
    return _without_end("\n".join(said)), thinking


def _is_quoted(line: str, tag: re.Match[str], lenient: bool = False) -> bool:
    """Whether a closing tag stands in a string or a comment of some code."""
    before, after = line[max(0, tag.start() - 200) : tag.start()], line[tag.end() : tag.end() + 200]
    if lenient:  # Inside thinking, quotes are mostly apostrophes.
        return before[-1:] in ("'", '"', "`") and after[:1] == before[-1]
    return any(mark in before and mark in after for mark in "\"'") or before.lstrip()[:2] == "# "


def _is_text(said: list[str], quote: str) -> bool:
    """Whether a closing tag ends a pair that a program's long string holds."""
    return bool(quote) and any(tag and tag["opens"] for tag in map(TAG.search, said[-20:]))


def _without_end(text: str) -> str:
    if ended := ENDED.search(text):
        return text[: ended.end(1)]
    end = len(text.rstrip())
    while token := LAST_TOKEN.search(text, max(0, end - TOKEN_CHARS), end):
        end = token.start()
    return text if end == len(text.rstrip()) else WRAPPERS.sub("", text[:end])
