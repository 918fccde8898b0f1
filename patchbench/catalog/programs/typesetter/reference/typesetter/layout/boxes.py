"""Boxes: runs of finished lines, with what the page builder needs to know about them."""


class Box:
    """Lines that belong together.

    `gap` holds the lines that part the box from the one before it, which vanish at the top of a
    page. A `solid` box is not divided, and one that `sticks` stays with its successor.
    """

    def __init__(self, lines, solid=False, sticks=False, placement="here", new_page=False):
        self.lines = lines
        self.gap = [""]
        self.solid = solid
        self.sticks = sticks
        self.placement = placement
        self.new_page = new_page


def tighten(boxes):
    """Remove the blank line before each box but the first."""
    for box in boxes[1:]:
        box.gap = []
    return boxes


def attach(head, boxes):
    """Put a box directly above others, and keep it on their page."""
    if boxes:
        head.sticks = True
        boxes[0].gap = []
    return [head] + boxes


def prefix(boxes, first, rest):
    """Put `first` before the very first line, and `rest` before every other."""
    lead = first
    for index, box in enumerate(boxes):
        if index:
            box.gap = [rest + line for line in box.gap]
        for row, line in enumerate(box.lines):
            box.lines[row] = lead + line
            lead = rest
    return boxes


def stack(boxes):
    """The lines of the boxes, one below the other."""
    lines = []
    for box in boxes:
        if lines and box.lines:
            lines.extend(box.gap)
        lines.extend(box.lines)
    return lines
