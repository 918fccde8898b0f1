"""The text form of a series of mails."""

import re
from typing import NamedTuple

from ..dates import format_time, parse_time, parse_zone
from ..errors import PatchError
from ..linediff import split_lines
from ..objects import Signature, clean_message, parse_identity
from ..support.layout import wrap

SEPARATOR = "From patch\n"
SUBJECT = r"\[PATCH(?: v(\d+))?(?: (\d+)/(\d+))?\] (.+)"
RISKY = r">*(From patch|---)$"
WIDTH = 72


class Mail(NamedTuple):
    """One patch of a series, or its cover letter."""

    version: int
    number: int
    total: int
    author: Signature
    subject: str
    body: str
    patch: str


def _label(mail):
    words = ["PATCH"]
    if mail.version > 1:
        words.append(f"v{mail.version}")
    if (mail.number, mail.total) != (1, 1):
        words.append(f"{mail.number:0{len(str(mail.total))}}/{mail.total}")
    return f"[{' '.join(words)}]"


def _escape(body):
    return [">" + line if re.match(RISKY, line) else line for line in body.split("\n")]


def _unescape(line):
    return line.removeprefix(">") if re.match(RISKY, line) else line


def write_mail(mail):
    lines = [
        f"From: {mail.author.identity}",
        f"Date: {format_time(mail.author.time, mail.author.offset)}",
        *wrap(mail.subject, WIDTH, f"Subject: {_label(mail)} ", " "),
        "",
    ]
    if mail.body:
        lines.extend(_escape(mail.body))
    return SEPARATOR + "\n".join(lines) + "\n---\n" + mail.patch


def _headers(block):
    headers = {}
    for line in re.sub(r"\n[ \t]+", " ", block).split("\n"):
        key, colon, value = line.partition(":")
        if not colon:
            raise PatchError(f"not a header: {line!r}")
        headers[key.lower()] = value.strip()
    for key in ("from", "date", "subject"):
        if key not in headers:
            raise PatchError(f"a mail has no {key} header")
    return headers


def _author(headers):
    zone = re.search(r"[+-]\d{4}$", headers["date"])
    offset = parse_zone(zone[0]) if zone else 0
    return Signature(*parse_identity(headers["from"]), parse_time(headers["date"]), offset)


def _read_mail(text):
    block, _, rest = text.partition("\n\n")
    headers = _headers(block)
    match = re.fullmatch(SUBJECT, headers["subject"])
    prose, rule, patch = ("\n" + rest).partition("\n---\n")
    if match is None or not rule:
        raise PatchError("a mail is not a patch")
    body = clean_message("\n".join(_unescape(line) for line in prose.split("\n")))
    version, number, total = (int(field or 1) for field in match.groups()[:3])
    return Mail(version, number, total, _author(headers), match[4], body, patch)


def read_mails(text):
    """Read the mails of a mailbox."""
    pieces = []
    for line in split_lines(text):
        if line == SEPARATOR:
            pieces.append([])
        elif pieces:
            pieces[-1].append(line)
    return [_read_mail("".join(piece)) for piece in pieces]
