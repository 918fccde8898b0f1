"""One template filled in for many records."""

from ..diagnostics import Position
from ..document import parse
from ..errors import DataError, LayoutError, MarkupError
from ..layout.measure import pad, widest
from ..numbering import fold
from ..structure.access import whole
from ..structure.delimited import read_records
from ..syntax.evaluation import evaluate
from ..syntax.expressions import ExpressionParser
from ..syntax.values import Scope, import_value, is_number, show
from .imposition import n_up

_CONDITION = Position("<where>", 1, 1)


def _sort_key(value):
    return (0, value, "") if is_number(value) else (1, 0, fold(show(value)))


def _ordered(records, order):
    for field in reversed(order.replace(",", " ").split()):
        name = field.removeprefix("-")
        known = [record for record in records if record.get(name) is not None]
        unknown = [record for record in records if record.get(name) is None]
        if any(isinstance(record[name], (dict, list)) for record in known):
            raise DataError(f"cannot sort by {name!r}")
        known.sort(key=lambda record, name=name: _sort_key(record[name]), reverse=name != field)
        records = known + unknown
    return records


def _grouped(records, field):
    groups = {}
    for record in records:
        groups.setdefault(repr(record.get(field)), []).append(record)
    return [{**members[0], "records": members} for members in groups.values()]


class MailMerge:
    """A template and the records for which it is to be filled in."""

    def __init__(self, template, records, *, where=None, order="", group=None, **arguments):
        self._template = template
        self._shared = import_value(arguments.pop("variables", None) or {})
        self._arguments = arguments
        records = read_records(records) if isinstance(records, str) else import_value(records)
        if where is not None:
            records = self._matching(records, where)
        records = _ordered(records, order)
        self._records = records if group is None else _grouped(records, group)

    def __len__(self):
        return len(self._records)

    def _values(self, record):
        return self._shared | {name: value for name, value in record.items() if value is not None}

    def _matching(self, records, where):
        tree = ExpressionParser(where, _CONDITION).last_expression()
        return [each for each in records if evaluate(tree, Scope(self._values(each)), _CONDITION)]

    def _document(self, count):
        variables = self._values(self._records[count - 1])
        variables["merge"] = {"index": count, "count": len(self)}
        return parse(self._template, variables=variables, **self._arguments)

    def documents(self):
        """One document for each record."""
        return [self._document(count) for count in range(1, len(self) + 1)]

    def texts(self, **options):
        """The plain text of each document."""
        return [document.text(**options) for document in self.documents()]

    def problems(self):
        """The records for which the template cannot be filled in."""
        found = []
        for count in range(1, len(self) + 1):
            try:
                self._document(count)
            except MarkupError as error:
                found.append((count, error.line))
        return found

    def pages(self, *, duplex=False, continuous=False, **options):
        """All the documents as one print run."""
        run = []
        for document in self.documents():
            first = options.get("first_page", document.options()["first_page"])
            start = first + len(run) if continuous else first
            pages = document.pages(**{**options, "first_page": start})
            if duplex and len(pages) % 2:
                pages.append([""] * len(pages[0]))
            run.extend(pages)
        return run

    def labels(self, across=2, down=4, *, width=30, height=4, skip=0, gap=2):
        """Sheets of sticky labels, one for each record."""
        whole("height", height, 1)
        stickers = [[] for _ in range(whole("skip", skip, 0))]
        for document in self.documents():
            lines = [line for line in document.text(width=width).split("\n") if line]
            if len(lines) > height or widest(lines) > width:
                raise LayoutError("the text does not fit on a label")
            stickers.append(lines)
        sized = [_sized(lines, whole("width", width, 10), height) for lines in stickers]
        return n_up(sized, across, down, gap=gap)


def _sized(lines, width, height):
    return [pad(line, width) for line in lines + [""] * (height - len(lines))]
