"""A lock: all that is needed to build a project's virtual environment again, on any machine.

A lock may come from a stranger's tasks directory, and its parts end up in files that uv reads. So
each part is checked when a lock is made, and none can hold a URL, a path or an option.
"""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Self

from patchbench import limits
from patchbench.errors import InputError

OLDEST_PYTHON = (3, 8)

_NAME = r"[A-Za-z0-9]([A-Za-z0-9._-]{0,200}[A-Za-z0-9])?"
_VERSION = r"(\d+!)?\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?(\+[a-z0-9]+(\.[a-z0-9]+)*)?"
_DOTTED = r"\w+(\.\w+)*"
_FOLDER = r"\.|(?!\.\.?(/|$))[^/\0]+(/(?!\.\.?(/|$))[^/\0]+)*"


def canonical(name: str) -> str:
    """The form in which two spellings of a package's name are equal."""
    return re.sub(r"[-_.]+", "-", name).lower()


def _check(values: Iterable[object], pattern: str, wanted: str) -> None:
    for value in values:
        if not (isinstance(value, str) and re.fullmatch(pattern, value, re.ASCII)):
            raise InputError(f"a lock needs {wanted}, not {value!r:.80}")


@dataclass(frozen=True, slots=True)
class OwnDistribution:
    """What installing the project would record. Its code is not installed, only this."""

    name: str
    version: str
    entry_points: tuple[tuple[str, str, str], ...] = ()  # group, name and "module:object"
    metadata: tuple[tuple[str, str], ...] = ()  # further fields of its METADATA file
    modules: tuple[str, ...] = ()  # its top-level names, of which no other copy may be installed
    roots: tuple[str, ...] = ()  # the project's folders that it is imported from

    def __post_init__(self) -> None:
        _check([self.name], _NAME, "the name of a package")
        _check([self.version], _VERSION, "a version such as 1.2.0")
        for group, name, target in self.entry_points:
            _check([group], r"\w[\w.:-]*", "the name of a group of entry points")
            script = r"\w[\w.+-]*" if group.endswith("_scripts") else r"[^\[=\s#;][^=\r\n\0]*"
            _check([name], script, "the name of an entry point")
            _check([target], rf"{_DOTTED}(:{_DOTTED})?", "an entry point such as module:object")
        for field, value in self.metadata:
            _check([field], r"(?i)(?!(name|version|metadata-version)$)[a-z-]+", "a metadata field")
            _check([value], r"[^\r\n\0]*", "one line of metadata")
            if field.lower() == "requires-dist":
                _check([value], r"[^@/]*", "a requirement with no URL")
        _check(self.modules, r"\w+", "the name of a module")
        _check(self.roots, _FOLDER, "a folder inside the project")


@dataclass(frozen=True, slots=True)
class Lock:
    """For example, `Lock("3.11", ("pluggy==1.6.0", "pytest==9.0.1"))`."""

    python: str
    packages: tuple[str, ...] = ()
    own: OwnDistribution | None = None

    def __post_init__(self) -> None:
        _check([self.python], r"3\.([89]|[1-9]\d)", "a Python version from 3.8 on, such as 3.11")
        if len(self.packages) > limits.LOCKED_PACKAGES:
            raise InputError(f"a lock may hold at most {limits.LOCKED_PACKAGES} packages")
        _check(self.packages, f"{_NAME}=={_VERSION}", "packages of the form name==version")
        # An installer reads a requirement with one of these endings as the path of a file.
        _check(self.packages, r"(?!.*\.(whl|zip|tar|t?gz|t?bz2?|t?xz|t?lz|lzma|zst)$).*", "no file")
        names = [canonical(pin.partition("==")[0]) for pin in self.packages]
        names += [canonical(self.own.name)] if self.own else []
        if twice := {name for name in names if names.count(name) > 1}:
            raise InputError(f"a lock names {min(twice)} twice, or as both project and package")

    def to_json(self) -> dict[str, Any]:
        own = {"own": _as(list, asdict(self.own))} if self.own else {}
        return {"python": self.python, "packages": list(self.packages), **own}

    @classmethod
    def from_json(cls, value: Any) -> Self:
        """Raises InputError, with the cause, for anything that `to_json` could not have given."""
        try:
            fields = _as(tuple, value)
            own = fields.pop("own", None)
            lists = [fields.get("packages", ())]
            lists += [part for key, part in (own or {}).items() if key not in ("name", "version")]
            if not all(isinstance(part, tuple) for part in lists):
                raise TypeError("a list is expected")
            return cls(**fields, own=None if own is None else OwnDistribution(**own))
        except InputError:
            raise
        except (AttributeError, TypeError, ValueError, RecursionError):
            raise InputError(
                'a lock needs the form {"python": "3.11", "packages": ["name==version", ...]}'
            ) from None


def _as(sequence: type, value: Any) -> Any:
    """The value, with every list or tuple in it turned into `sequence`."""
    if isinstance(value, dict):
        return {key: _as(sequence, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return sequence(_as(sequence, item) for item in value)
    return value
