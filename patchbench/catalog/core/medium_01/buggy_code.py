"""Parse one row of a CSV file."""


def _split_quoted(line):
    """Split a row into its raw fields."""
    fields = []
    current = []
    for char in line:
        if char == ",":
            fields.append("".join(current))
            current = []
        else:
            current.append(char)
    fields.append("".join(current))
    return fields


def _unquote(field):
    """Remove the double quotes around a field, if it has them."""
    if len(field) >= 2 and field.startswith('"') and field.endswith('"'):
        return field[1:-1]
    return field


def parse_row(line):
    """Return the fields of a CSV row, stripped and unquoted."""
    return [_unquote(field.strip()) for field in _split_quoted(line)]
