"""Text from outside: made uniform on its way in, and made safe for a terminal on its way out."""

import re

_COLOURS = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")


def normalised(text: str) -> str:
    """Without a byte-order mark, and with LF line ends, as Python itself reads source code."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def terminated(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


def uncoloured(text: str) -> str:
    return _COLOURS.sub("", text)


def printable(text: str, keep: str = "\n\t") -> str:
    """Without colours, and with an escape for each unprintable character that is not in `keep`."""
    text = uncoloured(text)
    escapes = {ord(c): ascii(c)[1:-1] for c in set(text) if not (c.isprintable() or c in keep)}
    return text.translate(escapes) if escapes else text


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text.split())[: limit + 1])
    return line if len(line) <= limit else line[: limit - 3] + "..."


def shortened(text: str, most: int) -> str:
    """About `most` characters, from both ends."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]} [cut] {text[-most // 3 :]}"
