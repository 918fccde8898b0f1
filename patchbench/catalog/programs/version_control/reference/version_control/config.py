"""Typed repository settings."""

from .errors import ConfigError

DEFAULTS = {
    "core.abbrev": 7,
    "core.eol": "lf",
    "core.ignorecase": False,
    "diff.context": 3,
    "diff.renames": True,
    "diff.threshold": 50,
    "merge.ff": "allow",
    "merge.style": "merge",
    "pull.rebase": False,
    "receive.rewrites": True,
    "gc.expire": 90 * 86400,
    "gc.depth": 10,
}
CHOICES = {
    "core.eol": ("lf", "crlf"),
    "merge.ff": ("allow", "only", "never"),
    "merge.style": ("merge", "diff3"),
}
BOUNDS = {"core.abbrev": (4, 40), "diff.threshold": (1, 100)}


def _as_flag(key, value):
    word = str(value).lower()
    if word in ("true", "yes", "on", "1"):
        return True
    if word in ("false", "no", "off", "0"):
        return False
    raise ConfigError(f"{key} takes true or false, not {value!r}")


def _as_count(key, value):
    if not str(value).isdecimal():
        raise ConfigError(f"{key} takes a whole number, not {value!r}")
    number = int(value)
    if key in BOUNDS:
        low, high = BOUNDS[key]
        if not low <= number <= high:
            raise ConfigError(f"{key} must be between {low} and {high}")
    return number


def _coerce(key, value):
    default = DEFAULTS[key]
    if isinstance(default, bool):
        return _as_flag(key, value)
    if isinstance(default, int):
        return _as_count(key, value)
    if value not in CHOICES[key]:
        raise ConfigError(f"{key} takes one of {', '.join(CHOICES[key])}")
    return value


def _known(key):
    name = key.lower()
    if name not in DEFAULTS:
        raise ConfigError(f"unknown setting {key!r}")
    return name


class Config:
    """The settings of one repository. Keys are not case-sensitive."""

    def __init__(self, values):
        self._values = {}
        for key, value in values.items():
            self.set(key, value)

    def get(self, key):
        """Return a setting, or its default."""
        name = _known(key)
        return self._values.get(name, DEFAULTS[name])

    def set(self, key, value):
        """Change a setting. Numbers and flags may be given as text."""
        name = _known(key)
        self._values[name] = _coerce(name, value)

    def unset(self, key):
        """Return a setting to its default."""
        self._values.pop(_known(key), None)

    def changed(self):
        """Return the settings that differ from their defaults."""
        return {key: value for key, value in sorted(self._values.items()) if value != DEFAULTS[key]}

    def choose(self, key, override):
        """Return a call's own option, checked like the setting, or else the setting."""
        return self.get(key) if override is None else _coerce(key, override)
