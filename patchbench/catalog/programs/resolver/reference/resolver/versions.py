"""Version numbers and their order."""


class Version:
    """Three `numbers`, of which `written` were given, and a pre-release `tag` or ""."""

    def __init__(self, text):
        release, dash, self.tag = text.strip().partition("-")
        parts = release.split(".")
        if len(parts) > 3 or not all(part.isdecimal() for part in parts):
            raise ValueError(f"bad version {text!r}")
        if dash and not self.tag.isalnum():
            raise ValueError(f"bad pre-release tag in {text!r}")
        self.written = len(parts)
        self.numbers = tuple(int(part) for part in parts) + (0,) * (3 - len(parts))
        self.key = (self.numbers, not self.tag, self.tag)

    def __str__(self):
        release = ".".join(str(number) for number in self.numbers)
        return f"{release}-{self.tag}" if self.tag else release

    def bumped(self, position):
        """Return the release with that part raised by one and later parts zero."""
        numbers = [*self.numbers[:position], self.numbers[position] + 1]
        return Version(".".join(str(number) for number in numbers))


def compare(first, second):
    """Return -1, 0 or 1 as the first version is older than, equal to or newer than the second."""
    left, right = Version(first).key, Version(second).key
    if left == right:
        return 0
    return -1 if left < right else 1
