"""Ready-made filters for rewriting history."""

from ..errors import FormatError, PathError
from ..objects import parse_trailers
from ..paths import Selection, file_path, is_within, normalize_path, relative_to
from ..rules import looks_binary
from ..support.layout import reflow


def keep_paths(*paths):
    """Make a filter that keeps only some files."""
    selection = Selection(paths)

    def change(draft):
        draft.files = selection.restrict(draft.files)

    return change


def drop_larger(size):
    """Make a filter that removes big files."""

    def change(draft):
        draft.files = {
            path: text for path, text in draft.files.items() if len(text.encode()) <= size
        }

    return change


def _moved(path, source, target):
    if not is_within(path, source):
        return path
    return file_path(f"./{target}/{relative_to(path, source)}")


def move_path(source, target):
    """Make a filter that gives a file or a folder another place."""
    source, target = normalize_path(source), normalize_path(target)

    def change(draft):
        files = {}
        for path, text in draft.files.items():
            destination = _moved(path, source, target)
            if destination in files:
                raise PathError(f"two files would be at {destination!r}")
            files[destination] = text
        draft.files = files

    return change


def replace_text(old, new, paths=(), messages=False):
    """Make a filter that replaces a text wherever it occurs."""
    if not old:
        raise FormatError("there is nothing to replace")
    selection = Selection(paths)

    def change(draft):
        for path, text in selection.restrict(draft.files).items():
            if not looks_binary(text):
                draft.files[path] = text.replace(old, new)
        if messages:
            draft.message = draft.message.replace(old, new)

    return change


def map_people(people):
    """Make a filter that gives everyone their proper identity."""

    def change(draft):
        draft.author = people.signature(draft.author)
        draft.committer = people.signature(draft.committer)

    return change


def _message_parts(message):
    trailers = parse_trailers(message)
    prose = message.rpartition("\n\n")[0] if trailers else message
    subject, _, body = prose.partition("\n\n")
    return subject, body, trailers


def tidy_messages(width=None, drop=()):
    """Make a filter that fills message bodies and removes trailers."""
    unwanted = {key.lower() for key in drop}

    def change(draft):
        subject, body, trailers = _message_parts(draft.message)
        if width is not None:
            body = reflow(body, width)
        kept = [f"{key}: {value}" for key, value in trailers if key.lower() not in unwanted]
        draft.message = "\n\n".join([subject, body, "\n".join(kept)])

    return change
