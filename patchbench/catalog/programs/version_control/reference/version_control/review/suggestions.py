"""Turning the suggestions of reviewers into a commit."""

from itertools import pairwise

from ..commits import final_message
from ..dates import plural
from ..errors import ReviewError
from ..linediff import split_lines, unified_diff
from ..objects import add_trailer
from ..support.people import address
from ..support.replay import branch_tip, commit_texts
from ..support.spans import file_lines, splice


def _usable(review, numbers):
    threads = [review.thread(number) for number in sorted(set(numbers))]
    if not threads:
        raise ReviewError("no suggestion was chosen")
    for thread in threads:
        if thread.suggestion is None:
            raise ReviewError(f"thread {thread.number} suggests nothing")
        if thread.state != "open":
            raise ReviewError(f"thread {thread.number} is {thread.state}")
    return threads


def _by_file(threads):
    groups = {}
    for thread in sorted(threads, key=lambda thread: thread.span):
        groups.setdefault(thread.span.path, []).append(thread)
    for group in groups.values():
        for earlier, later in pairwise(group):
            if later.span.first <= earlier.span.last:
                raise ReviewError(f"threads {earlier.number} and {later.number} overlap")
    return groups


def _replacement(thread):
    text = thread.suggestion
    if text and thread.quote.endswith("\n") and not text.endswith("\n"):
        text += "\n"
    return thread.span.first - 1, thread.span.last, split_lines(text)


def _rewritten(review, threads):
    repo = review.repo
    snapshot = repo.store.snapshot(review.tip)
    texts = {}
    for path, group in _by_file(threads).items():
        lines = file_lines(repo, snapshot, path)
        texts[path] = "".join(lines), splice(lines, [_replacement(thread) for thread in group])
    return texts


def _message(repo, threads, message):
    text = final_message(repo, message or f"Apply {plural(len(threads), 'suggestion')}")
    for thread in threads:
        helper = thread.comments[0].author
        if address(helper) != address(repo.user):
            text = add_trailer(text, "Co-authored-by", helper)
    return text


def preview_suggestions(review, *numbers, context=None):
    """Show what applying suggestions would do to each file."""
    context = review.repo.config.choose("diff.context", context)
    texts = _rewritten(review, _usable(review, numbers))
    return {path: unified_diff(old, new, context) for path, (old, new) in texts.items()}


def apply_suggestions(review, *numbers, message=None):
    """Commit suggestions to the branch under review."""
    review.require_open()
    repo = review.repo
    threads = _usable(review, numbers)
    if branch_tip(repo, review.source) != review.tip:
        raise ReviewError("the branch has moved since the last round")
    texts = {path: new for path, (old, new) in _rewritten(review, threads).items() if old != new}
    if not texts:
        raise ReviewError("the suggestions change nothing")
    oid = commit_texts(repo, review.source, texts, _message(repo, threads, message), "commit")
    review.discussion.settle(numbers)
    review.update()
    return oid
