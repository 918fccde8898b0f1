"""INI configuration with defaults, interpolation and typed getters."""

DEFAULT = "DEFAULT"
_MISSING = object()


class ParseError(Exception):
    """The text is not valid INI; line is the 1-based number of the offending line."""

    def __init__(self, line, reason):
        super().__init__(f"line {line}: {reason}")
        self.line = line


class InterpolationError(Exception):
    """A value's references cannot be expanded."""


def _strip_comment(line):
    for index, char in enumerate(line):
        if char in "#;" and (index == 0 or line[index - 1].isspace()):
            return line[:index].rstrip()
    return line.rstrip()


def _parse_header(line, number):
    name = line[1:-1].strip()
    if not line.endswith("]") or not name:
        raise ParseError(number, "malformed section header")
    return name


def _parse_pair(line, number):
    cuts = [line.index(separator) for separator in "=:" if separator in line]
    if not cuts:
        raise ParseError(number, "expected key = value")
    cut = min(cuts)
    key = line[:cut].strip().lower()
    if not key:
        raise ParseError(number, "empty key")
    return key, line[cut + 1 :].strip()


def _parse(text):
    """Return {section: {key: raw value}} for one file."""
    sections = {}
    current = None
    key = None
    for number, raw in enumerate(text.splitlines(), start=1):
        line = _strip_comment(raw)
        if not line:
            continue
        if line[0].isspace():
            if key is None:
                raise ParseError(number, "nothing to continue")
            current[key] += "\n" + line.strip()
        elif line.startswith("["):
            current = sections.setdefault(_parse_header(line, number), {})
            key = None
        else:
            if current is None:
                raise ParseError(number, "key outside a section")
            key, value = _parse_pair(line, number)
            if key in current:
                raise ParseError(number, f"duplicate key {key}")
            current[key] = value
    return sections


def _to_int(text):
    return int(text, 16 if text.lower().startswith("0x") else 10)


def _to_float(text):
    if text.endswith("%"):
        return float(text[:-1]) / 100
    return float(text)


def _to_bool(text):
    word = text.lower()
    if word in ("yes", "true", "on", "1"):
        return True
    if word in ("no", "false", "off", "0"):
        return False
    raise ValueError(f"not a boolean: {text!r}")


def _to_list(text):
    items = [item.strip() for item in text.replace("\n", ",").split(",")]
    return [item for item in items if item]


class Config:
    """Settings grouped in sections, each of which inherits from DEFAULT."""

    def __init__(self):
        self._sections = {DEFAULT: {}}

    def read(self, text):
        """Merge INI text over the current settings; on ParseError nothing changes."""
        for name, values in _parse(text).items():
            self._sections.setdefault(name, {}).update(values)

    def sections(self):
        """Return the section names but DEFAULT, in order of appearance."""
        return [name for name in self._sections if name != DEFAULT]

    def keys(self, section):
        """Return a section's own and inherited keys, sorted; KeyError if it is unknown."""
        return sorted(set(self._sections[section]) | set(self._sections[DEFAULT]))

    def has(self, section, key):
        """Return whether the section exists and owns or inherits the key."""
        return self._raw(section, key.lower()) is not None

    def set(self, section, key, value):
        """Store str(value) under the lower-cased key, creating the section if needed."""
        self._sections.setdefault(section, {})[key.lower()] = str(value)

    def remove(self, section, key):
        """Delete a section's own key and return whether there was one."""
        values = self._sections.get(section, {})
        return values.pop(key.lower(), None) is not None

    def get(self, section, key, fallback=_MISSING):
        """Return the expanded value; if missing, the fallback, or KeyError without one."""
        return self._typed(section, key, fallback, str)

    def get_int(self, section, key, fallback=_MISSING):
        """Like get, reading a decimal or 0x-prefixed hexadecimal integer."""
        return self._typed(section, key, fallback, _to_int)

    def get_float(self, section, key, fallback=_MISSING):
        """Like get, reading a float; a trailing % divides it by 100."""
        return self._typed(section, key, fallback, _to_float)

    def get_bool(self, section, key, fallback=_MISSING):
        """Like get, reading yes/true/on/1 or no/false/off/0 in any case."""
        return self._typed(section, key, fallback, _to_bool)

    def get_list(self, section, key, fallback=_MISSING):
        """Like get, returning the non-empty stripped items between commas and newlines."""
        return self._typed(section, key, fallback, _to_list)

    def dumps(self):
        """Return the unexpanded settings as INI text, with DEFAULT first unless it is empty."""
        blocks = []
        for name, values in self._sections.items():
            if name == DEFAULT and not values:
                continue
            lines = [f"[{name}]"]
            for key, value in values.items():
                lines.append(f"{key} = " + value.replace("\n", "\n    "))
            blocks.append("\n".join(lines) + "\n")
        return "\n".join(blocks)

    def _raw(self, section, key):
        if section not in self._sections:
            return None
        return self._sections[section].get(key, self._sections[DEFAULT].get(key))

    def _typed(self, section, key, fallback, convert):
        if self.has(section, key):
            return convert(self._resolve(section, key.lower(), []))
        if fallback is _MISSING:
            raise KeyError(f"{section}:{key}")
        return fallback

    def _resolve(self, section, key, trail):
        """Return a key's expanded value; trail lists the references being expanded."""
        if (section, key) in trail:
            raise InterpolationError(f"{section}:{key} refers to itself")
        raw = self._raw(section, key)
        if raw is None:
            raise InterpolationError(f"{section}:{key} is not defined")
        return self._expand(raw, section, trail + [(section, key)])

    def _expand(self, text, section, trail):
        pieces = []
        while "$" in text:
            before, _, text = text.partition("$")
            pieces.append(before)
            if text.startswith("$"):
                pieces.append("$")
                text = text[1:]
            elif text.startswith("{") and "}" in text:
                reference, _, text = text[1:].partition("}")
                target, _, key = reference.rpartition(":")
                pieces.append(self._resolve(target or section, key.lower(), trail))
            else:
                raise InterpolationError("expected $$ or ${name}")
        return "".join(pieces) + text
