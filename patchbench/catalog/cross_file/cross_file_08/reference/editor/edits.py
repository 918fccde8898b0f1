"""A reversible change to a text."""

from collections import namedtuple


class Edit(namedtuple("Edit", "start removed inserted")):
    @property
    def end(self):
        """The position just after the removed text."""
        return self.start + len(self.removed)

    def apply(self, text):
        """Return the text with this edit made."""
        if not 0 <= self.start <= len(text) or text[self.start : self.end] != self.removed:
            raise ValueError("the edit does not fit the text")
        return text[: self.start] + self.inserted + text[self.end :]

    def inverse(self):
        """Return the edit that takes this one back."""
        return Edit(self.start, self.inserted, self.removed)

    def move(self, position):
        """Return where a position ends up after this edit."""
        if position <= self.start:
            return position
        if position < self.end:
            return self.start
        return position + len(self.inserted) - len(self.removed)
