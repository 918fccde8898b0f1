"""Turning a series of mails into commits."""

import re

from .. import worktree
from ..branches import check_out
from ..commits import final_message
from ..errors import PatchError
from ..objects import add_trailer, clean_message
from ..patches import apply_hunks, parse_patch
from ..paths import check_layout, file_path
from ..support.replay import make_commit
from .mailbox import read_mails, write_mail

ENDORSEMENT = r"^((?:Reviewed|Tested|Acked)-by): +(.*\S)"


def _version(mails, version):
    if version is None:
        version = max((mail.version for mail in mails), default=1)
    chosen = [mail for mail in mails if mail.version == version]
    if not chosen:
        raise PatchError("the mailbox holds no such series")
    if len({mail.total for mail in chosen}) > 1:
        raise PatchError("the mails belong to different series")
    if any(mail.number > mail.total for mail in chosen):
        raise PatchError("a mail is numbered beyond its series")
    return {mail.number: mail for mail in chosen}, chosen[0].total


def missing_patches(text, version=None):
    """List the numbers of the mails that a series still lacks."""
    by_number, total = _version(read_mails(text), version)
    return [number for number in range(1, total + 1) if number not in by_number]


def _ordered(text, version):
    if missing_patches(text, version):
        raise PatchError("the series is incomplete")
    by_number, total = _version(read_mails(text), version)
    return [by_number[number] for number in range(1, total + 1)]


def _patched(repo, start, sections, fuzz):
    snapshot = dict(start)
    for section in sections:
        text = ""
        if section.old_path is not None:
            text = repo.store.text(snapshot.pop(file_path(section.old_path), None))
        if text is None:
            raise PatchError(f"{section.old_path!r} does not exist")
        text = apply_hunks(text, section.hunks, fuzz)[0]
        if section.new_path is None:
            if text:
                raise PatchError(f"{section.old_path!r} holds more than the patch deletes")
        elif file_path(section.new_path) in snapshot:
            raise PatchError(f"{section.new_path!r} already exists")
        else:
            snapshot[file_path(section.new_path)] = repo.store.put("blob", text)
    check_layout(snapshot)
    return snapshot


def _is_applied(repo, snapshot, sections):
    try:
        _patched(repo, snapshot, [section.reversed() for section in reversed(sections)], 0)
    except PatchError:
        return False
    return True


def _commit_mail(repo, tip, mail, fuzz, signoff):
    start = repo.store.snapshot(tip)
    sections = parse_patch(mail.patch)
    try:
        snapshot = _patched(repo, start, sections, fuzz)
    except PatchError:
        if _is_applied(repo, start, sections):
            return None
        raise
    message = final_message(repo, f"{mail.subject}\n\n{mail.body}", signoff)
    return make_commit(repo, snapshot, [] if tip is None else [tip], message, mail.author)


def apply_series(repo, text, *, version=None, fuzz=0, signoff=False, check=False):
    """Commit the patches of a mailbox on top of HEAD."""
    worktree.require_clean(repo)
    tip = repo.refs.head
    report = []
    for mail in _ordered(text, version):
        oid = _commit_mail(repo, tip, mail, fuzz, signoff)
        report.append((mail.subject, "skipped" if oid is None else "applied"))
        tip = oid or tip
    if not check:
        check_out(repo, tip)
        repo.refs.advance(tip, "commit", repo.time)
    return report


def _endorsed(mail, replies):
    message = clean_message(f"{mail.subject}\n\n{mail.body}")
    for number, reply in replies:
        if number in (0, mail.number):
            for key, value in re.findall(ENDORSEMENT, reply, re.MULTILINE):
                message = add_trailer(message, key, value)
    return mail._replace(body=message.partition("\n\n")[2])


def collect_trailers(text, replies, version=None):
    """Write the endorsements from replies into the mails of a series."""
    mails = _ordered(text, version)
    if not all(0 <= number <= len(mails) for number, _ in replies):
        raise PatchError("a reply answers no mail of the series")
    return "".join(write_mail(_endorsed(mail, replies)) for mail in mails)
