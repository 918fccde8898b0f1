"""How one sequence turns into another."""

from itertools import groupby


def _common_lengths(old, new):
    table = [[0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for row in reversed(range(len(old))):
        for column in reversed(range(len(new))):
            if old[row] == new[column]:
                table[row][column] = table[row + 1][column + 1] + 1
            else:
                table[row][column] = max(table[row + 1][column], table[row][column + 1])
    return table


def align(old, new):
    """(old index, new index) pairs in order; an item without a partner is paired with None."""
    table = _common_lengths(old, new)
    pairs = []
    row = column = 0
    while row < len(old) and column < len(new):
        if old[row] == new[column]:
            pairs.append((row, column))
            row += 1
            column += 1
        elif table[row + 1][column] >= table[row][column + 1]:
            pairs.append((row, None))
            row += 1
        else:
            pairs.append((None, column))
            column += 1
    pairs.extend((index, None) for index in range(row, len(old)))
    pairs.extend((None, index) for index in range(column, len(new)))
    return pairs


def runs(old, new):
    """(same, old indexes, new indexes) for each stretch that is kept or replaced."""
    found = []
    for same, group in groupby(align(old, new), lambda pair: None not in pair):
        pairs = list(group)
        before = [row for row, _ in pairs if row is not None]
        after = [column for _, column in pairs if column is not None]
        found.append((same, before, after))
    return found


def similarity(old, new):
    """How alike two sequences are, in whole percent."""
    total = len(old) + len(new)
    return 200 * _common_lengths(old, new)[0][0] // total if total else 100


def edit_distance(old, new):
    """The number of slips of the keyboard between two words."""
    rows = [list(range(len(new) + 1))]
    for row, char in enumerate(old, 1):
        current = [row]
        for column, other in enumerate(new, 1):
            cost = min(
                rows[-1][column] + 1, current[-1] + 1, rows[-1][column - 1] + (char != other)
            )
            if row > 1 and column > 1 and (char, other) == (new[column - 2], old[row - 2]):
                cost = min(cost, rows[-2][column - 2] + 1)
            current.append(cost)
        rows.append(current)
    return rows[-1][-1]


def _joined(words, indexes):
    return " ".join(words[index] for index in indexes)


def diff_words(old, new):
    """One text that shows how two differ."""
    old_words, new_words = old.split(), new.split()
    parts = []
    for same, before, after in runs(old_words, new_words):
        if same:
            parts.append(_joined(old_words, before))
            continue
        if before:
            parts.append(f"[-{_joined(old_words, before)}-]")
        if after:
            parts.append(f"{{+{_joined(new_words, after)}+}}")
    return " ".join(parts)


def marked_lines(old, new):
    """(sign, line) for every line of either version."""
    lines = []
    for same, before, after in runs(old, new):
        lines.extend((" " if same else "-", old[index]) for index in before)
        if not same:
            lines.extend(("+", new[index]) for index in after)
    return lines
