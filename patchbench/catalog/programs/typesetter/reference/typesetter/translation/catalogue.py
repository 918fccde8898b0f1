"""Messages and their translations."""

from collections import namedtuple

from ..analysis.sequences import similarity
from ..structure.access import whole


class Message(namedtuple("Message", "text translation fuzzy lines")):
    """A piece of markup to translate, and the lines on which it occurs."""


class MessageCatalogue:
    """The messages of a document, in order, with what is known of their translations."""

    def __init__(self, translations=None):
        self._messages = {}
        for text, translation in (translations or {}).items():
            self.set(text, translation)

    def __len__(self):
        return len(self._messages)

    def messages(self):
        """Every message."""
        return list(self._messages.values())

    def _message(self, text):
        return self._messages.get(text, Message(text, "", False, ()))

    def note(self, text, line):
        """Record a place at which a message occurs."""
        message = self._message(text)
        self._messages[text] = message._replace(lines=tuple(sorted({*message.lines, line})))

    def set(self, text, translation, fuzzy=False):
        """Give a message its translation."""
        doubtful = bool(fuzzy and translation)
        self._messages[text] = self._message(text)._replace(translation=translation, fuzzy=doubtful)

    def get(self, text, fuzzy=False):
        """The translation that can be used for a message, or None."""
        message = self._message(text)
        if message.fuzzy and not fuzzy:
            return None
        return message.translation or None

    def progress(self):
        """How much of the work is done."""
        done = [message for message in self.messages() if self.get(message.text)]
        fuzzy = sum(message.fuzzy for message in self.messages())
        total = _word_total(self.messages())
        return {
            "translated": len(done),
            "fuzzy": fuzzy,
            "missing": len(self) - len(done) - fuzzy,
            "percent": 100 * _word_total(done) // total if total else 100,
        }

    def _closest(self, text, threshold):
        best = None
        for message in self.messages():
            if not self.get(message.text):
                continue
            score = similarity(message.text.lower().split(), text.lower().split())
            if score >= threshold:
                best = message
                threshold = score + 1
        return best

    def updated(self, template, threshold=60):
        """A catalogue with the messages of `template` and the translations of this one."""
        whole("threshold", threshold, 1, 100)
        result = MessageCatalogue()
        for message in template.messages():
            for line in message.lines:
                result.note(message.text, line)
            known = self._message(message.text)
            if known.translation:
                result.set(message.text, known.translation, known.fuzzy)
            else:
                close = self._closest(message.text, threshold)
                result.set(message.text, close.translation if close else "", fuzzy=True)
        return result

    def obsolete(self, template):
        """The translated messages that `template` no longer has."""
        current = [message.text for message in template.messages()]
        return [
            message.text
            for message in self.messages()
            if message.translation and message.text not in current
        ]


def _word_total(messages):
    return sum(len(message.text.split()) for message in messages)
