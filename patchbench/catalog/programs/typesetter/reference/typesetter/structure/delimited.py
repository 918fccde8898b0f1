"""Reading and writing comma-separated text."""

import re

from ..errors import DataError, SettingsError

_WHOLE = re.compile(r"0|-?[1-9][0-9]*")
_TRUTHS = {"yes": True, "no": False}


def _check_delimiter(delimiter):
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise SettingsError(f"{delimiter!r} cannot be a delimiter")


class _Scanner:
    def __init__(self, text, delimiter):
        self._text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        self._stops = (delimiter, "\n", "")
        self._offset = 0

    def _peek(self):
        return self._text[self._offset : self._offset + 1]

    def _take(self):
        char = self._peek()
        self._offset += 1
        return char

    def _bare(self):
        start = self._offset
        while self._peek() not in self._stops:
            self._take()
        return self._text[start : self._offset].strip(" ")

    def _quoted(self):
        chars = []
        self._take()
        while char := self._take():
            if char == '"':
                if self._peek() != '"':
                    return "".join(chars)
                self._take()
            chars.append(char)
        raise DataError("a quoted field is never closed")

    def _row(self):
        fields = []
        while True:
            fields.append(self._quoted() if self._peek() == '"' else self._bare())
            stop = self._take()
            if stop not in self._stops:
                raise DataError("text follows a quoted field")
            if stop in ("\n", ""):
                return fields

    def rows(self):
        rows = []
        while self._peek():
            row = self._row()
            if any(row):
                rows.append(row)
        return rows


def read_rows(text, delimiter=","):
    """The fields of delimited text, row by row."""
    _check_delimiter(delimiter)
    return _Scanner(text, delimiter).rows()


def _field(text, delimiter):
    if text != text.strip(" ") or any(char in text for char in (delimiter, '"', "\n")):
        return '"' + text.replace('"', '""') + '"'
    return text


def write_rows(rows, delimiter=","):
    """Delimited text for rows of strings."""
    _check_delimiter(delimiter)
    return "\n".join(delimiter.join(_field(text, delimiter) for text in row) for row in rows)


def _typed(text):
    if _WHOLE.fullmatch(text):
        return int(text)
    return _TRUTHS.get(text.lower(), text or None)


def _field_names(header):
    names = ["_".join(re.findall(r"\w+", text.lower())) for text in header]
    if not all(names) or len(set(names)) < len(names):
        raise DataError("every column needs a name of its own")
    return names


def read_records(text, *, delimiter=",", convert=True):
    """Delimited text with a header, as dicts that can serve as variables."""
    rows = read_rows(text, delimiter)
    if not rows:
        return []
    names = _field_names(rows[0])
    records = []
    for count, row in enumerate(rows[1:], 1):
        if len(row) > len(names):
            raise DataError(f"record {count} has too many fields")
        row += [""] * (len(names) - len(row))
        values = [_typed(field) for field in row] if convert else row
        records.append(dict(zip(names, values, strict=True)))
    return records
