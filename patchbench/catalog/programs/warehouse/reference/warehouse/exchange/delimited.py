"""Files whose cells are set apart by a separator."""

from ..errors import Duplicate, InvalidInput

_SEPARATORS = (",", ";", "\t", "|")


def _separator(mark):
    if len(mark) != 1 or mark in '"\r\n':
        raise InvalidInput(f"bad separator: {mark!r}")
    return mark


def _guess(text):
    heading = text.lstrip().partition("\n")[0]
    return max(_SEPARATORS, key=heading.count)


class _Scanner:
    def __init__(self, text, separator):
        self._text = text.replace("\r\n", "\n") + "\n"
        self._ends = separator + "\n"
        self._at = 0

    def _bare(self):
        start = self._at
        while self._text[self._at] not in self._ends:
            self._at += 1
        return self._text[start : self._at].strip()

    def _quoted(self):
        parts = []
        while self._text[self._at] == '"':
            end = self._text.find('"', self._at + 1)
            if end < 0:
                raise InvalidInput("a quote is never closed")
            parts.append(self._text[self._at + 1 : end])
            self._at = end + 1
        if self._bare():
            raise InvalidInput("there is text after a closing quote")
        return '"'.join(parts)

    def _row(self):
        cells = []
        while True:
            cells.append(self._quoted() if self._text[self._at] == '"' else self._bare())
            self._at += 1
            if self._text[self._at - 1] == "\n":
                return cells

    def rows(self):
        while self._at < len(self._text):
            line = self._text.count("\n", 0, self._at) + 1
            cells = self._row()
            if any(cells):
                yield line, cells


def _headings(cells):
    names = ["_".join(cell.lower().split()) for cell in cells]
    if not all(names):
        raise InvalidInput("a column has no heading")
    if len(set(names)) < len(names):
        raise Duplicate("two columns have one heading")
    return names


def numbered_records(text, separator=None):
    """Read a file into records, each with the number of its line."""
    text = text.removeprefix("\ufeff")
    mark = _guess(text) if separator is None else _separator(separator)
    rows = list(_Scanner(text, mark).rows())
    if not rows:
        raise InvalidInput("the file has no headings")
    names = _headings(rows[0][1])
    records = []
    for line, cells in rows[1:]:
        if any(cells[len(names) :]):
            raise InvalidInput(f"line {line} has too many cells")
        padded = cells + [""] * len(names)
        records.append((line, dict(zip(names, padded, strict=False))))
    return records


def read_delimited(text, separator=None):
    """Read a file with headings into records."""
    return [record for _, record in numbered_records(text, separator)]


def _cell(value, separator):
    text = "" if value is None else str(value)
    if text != text.strip() or any(mark in text for mark in separator + '"\n'):
        return '"' + text.replace('"', '""') + '"'
    return text


def write_delimited(records, columns=None, separator=","):
    """Write records as a file with headings."""
    _separator(separator)
    if columns is None:
        columns = list(dict.fromkeys(name for record in records for name in record))
    if not columns:
        raise InvalidInput("a file needs a column")
    rows = [columns, *([record.get(name) for name in columns] for record in records)]
    return "".join(separator.join(_cell(value, separator) for value in row) + "\n" for row in rows)
