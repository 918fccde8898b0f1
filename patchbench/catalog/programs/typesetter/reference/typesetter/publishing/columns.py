"""Pages with several columns."""

from ..errors import LayoutError
from ..layout.galley import Galley
from ..layout.measure import finish, is_mark, pad, serials_in, widest
from ..layout.paged import MAX_PASSES, body_height, dress_pages
from ..layout.pagination import paginate
from ..structure.access import chunks, document_of, layout_of, model_of, whole

MIN_COLUMN = 10


def beside(blocks, width, gutter):
    """Blocks of lines next to one another, each in a column of the same width."""
    height = max(len(block) for block in blocks)
    rows = []
    for row in range(height):
        cells = [pad(block[row] if row < len(block) else "", width) for block in blocks]
        rows.append(gutter.join(cells).rstrip(" "))
    return rows


def gutter_of(gap, rule):
    """What stands between two columns."""
    whole("gap", gap, 1 if rule else 0)
    if not rule:
        return " " * gap
    return pad(" " * ((gap - 1) // 2) + "|", gap)


def _column_width(width, count, gap):
    share = (width - gap * (count - 1)) // count
    if share < MIN_COLUMN:
        raise LayoutError("the columns are too narrow")
    return share


class _Flow:
    def __init__(self, model, settings, count, balance):
        self._model = model
        self._settings = settings
        self._count = count
        self._balance = balance
        self._height = body_height(settings)

    def _columns(self, pages, height):
        galley = Galley(self._model, self._settings, pages)
        return paginate(galley.boxes(), galley.listings.notes(), height, self._settings)

    def _sheets(self, pages):
        columns = self._columns(pages, self._height)
        if self._balance and len(columns) <= self._count:
            for height in range(4, self._height):
                shorter = self._columns(pages, height)
                if len(shorter) <= self._count:
                    return [[column + [""] * (self._height - height) for column in shorter]]
        return chunks(columns, self._count)

    def settle(self):
        pages = {}
        for _ in range(MAX_PASSES):
            sheets = self._sheets(pages)
            found = {
                serial: number
                for number, sheet in enumerate(sheets, self._settings.first_page)
                for column in sheet
                for serial in serials_in(column)
            }
            if found == pages:
                break
            pages = found
        return sheets


def _page_body(sheet, width, gutter):
    columns = [[finish(line) for line in column] for column in sheet]
    if any(widest(column) > width for column in columns):
        raise LayoutError("a line is wider than its column")
    body = beside(columns, width, gutter)
    body[0] += "".join(char for column in sheet for char in "".join(column) if is_mark(char))
    return body


def to_columns(document, count=2, *, gap=3, rule=False, balance=False, **options):
    """A document as pages whose text runs down one column after another."""
    document = document_of(document)
    model = model_of(document)
    settings = layout_of(document, options)
    gutter = gutter_of(gap, rule)
    width = _column_width(settings.width, whole("count", count, 1), gap)
    sheets = _Flow(model, settings.changed({"width": width}), count, balance).settle()
    return dress_pages(model, [_page_body(sheet, width, gutter) for sheet in sheets], settings)
