"""A weighted prefix tree for autocompletion and spelling suggestions."""


class _Node:
    def __init__(self):
        self.children = {}
        self.weight = 0
        self.count = 0


def _entries(node, prefix):
    if node.weight > 0:
        yield prefix, node.weight
    for letter in sorted(node.children):
        yield from _entries(node.children[letter], prefix + letter)


def _next_row(previous, letter, target):
    row = [previous[0] + 1]
    for column, wanted in enumerate(target, 1):
        substitution = previous[column - 1] + (0 if letter == wanted else 1)
        row.append(min(row[-1] + 1, previous[column] + 1, substitution))
    return row


class Trie:
    """Words with weights. All input is lower-cased."""

    def __init__(self):
        self._root = _Node()

    def _find(self, prefix):
        node = self._root
        for letter in prefix.lower():
            if letter not in node.children:
                return _Node()
            node = node.children[letter]
        return node

    def __len__(self):
        return self._root.count

    def __contains__(self, word):
        return self.weight(word) > 0

    def add(self, word, weight=1):
        """Add to a word's weight and return its total; ValueError if empty or below 1."""
        if not word or weight < 1:
            raise ValueError("need a word and a weight of at least 1")
        path = [self._root]
        for letter in word.lower():
            path.append(path[-1].children.setdefault(letter, _Node()))
        last = path[-1]
        if last.weight == 0:
            for node in path:
                node.count += 1
        last.weight += weight
        return last.weight

    def remove(self, word):
        """Delete a word and return its weight; KeyError if it is absent."""
        weight = self.weight(word)
        if weight == 0:
            raise KeyError(word)
        node = self._root
        node.count -= 1
        for letter in word.lower():
            child = node.children[letter]
            child.count -= 1
            if child.count == 0:
                del node.children[letter]
            node = child
        node.weight = 0
        return weight

    def weight(self, word):
        """Return a word's weight, 0 if it is absent."""
        return self._find(word).weight

    def count(self, prefix=""):
        """Count the words that start with `prefix`."""
        return self._find(prefix).count

    def words(self, prefix=""):
        """List the words that start with `prefix`, alphabetically."""
        return [word for word, _ in _entries(self._find(prefix), prefix.lower())]

    def complete(self, prefix, limit=5):
        """Return up to `limit` words with the prefix, heaviest first, ties alphabetical."""
        if limit < 0:
            raise ValueError("limit must not be negative")
        entries = _entries(self._find(prefix), prefix.lower())
        ranked = sorted(entries, key=lambda entry: -entry[1])
        return [word for word, _ in ranked[:limit]]

    def extend(self, prefix):
        """Return the longest prefix shared by all words that start with `prefix`, or None."""
        node = self._find(prefix)
        if node.count == 0:
            return None
        result = prefix.lower()
        while node.weight == 0 and len(node.children) == 1:
            letter, node = next(iter(node.children.items()))
            result += letter
        return result

    def abbreviate(self, word):
        """Return the shortest prefix that only this word has, or else the whole word."""
        if word not in self:
            raise KeyError(word)
        word = word.lower()
        node = self._root
        for index, letter in enumerate(word):
            node = node.children[letter]
            if node.count == 1:
                return word[: index + 1]
        return word

    def longest_match(self, text):
        """Return the longest stored word that `text` starts with, or None."""
        text = text.lower()
        best = None
        node = self._root
        for index, letter in enumerate(text):
            node = node.children.get(letter)
            if node is None:
                break
            if node.weight > 0:
                best = text[: index + 1]
        return best

    def match(self, pattern):
        """List alphabetically the words that fit `pattern`, where "?" is any one character."""
        level = [("", self._root)]
        for wanted in pattern.lower():
            deeper = []
            for prefix, node in level:
                for letter, child in node.children.items():
                    if wanted == "?" or wanted == letter:
                        deeper.append((prefix + letter, child))
            level = deeper
        return sorted(word for word, node in level if node.weight > 0)

    def suggest(self, word, max_edits=1):
        """Return (word, edit distance) pairs: nearest first, then heaviest, then alphabetical."""
        if max_edits < 0:
            raise ValueError("max_edits must not be negative")
        target = word.lower()
        found = []
        stack = [("", self._root, list(range(len(target) + 1)))]
        while stack:
            prefix, node, row = stack.pop()
            if node.weight > 0 and row[-1] <= max_edits:
                found.append((row[-1], -node.weight, prefix))
            if min(row) > max_edits:
                continue
            for letter, child in node.children.items():
                stack.append((prefix + letter, child, _next_row(row, letter, target)))
        return [(candidate, distance) for distance, _, candidate in sorted(found)]

    def decay(self):
        """Halve every weight, rounding down; drop and list the words that reach 0."""
        dropped = []
        for word, weight in list(_entries(self._root, "")):
            if weight < 2:
                self.remove(word)
                dropped.append(word)
            else:
                self._find(word).weight = weight // 2
        return dropped
