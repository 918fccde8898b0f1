"""Making a shell episode's transcript fit the model's context."""

import json
from collections.abc import Sequence

from patchbench.evaluation.chat import ChatMessage
from patchbench.text import shortened

LEFT_OUT = "[This output is left out to save room.]"
SHORTEST_OUTPUT_CHARS = 500

Exchange = list[ChatMessage]  # a reply, then the answers to it


def size(messages: Sequence[ChatMessage]) -> int:
    return len(json.dumps(messages, ensure_ascii=False))


def fitted(exchanges: Sequence[Exchange], room: int) -> tuple[list[ChatMessage], int, int]:
    """The messages that fit, and how many exchanges lost their outputs or were dropped.

    Old outputs go first, since the model's own replies say what it has learned and done. Then the
    oldest exchanges go whole, so that no tool call is parted from its answer. The newest exchange
    always stays, with its outputs cut in the middle if need be.

    Returns:
        The messages, the number dropped, and the number, from the first on, without outputs.
    """
    kept, sizes = list(exchanges), list(map(size, exchanges))
    excess, newest = sum(sizes) - room, len(kept) - 1
    emptied = dropped = 0
    while excess > 0 and emptied < newest:
        reply, *answers = kept[emptied]
        kept[emptied] = [reply, *map(_emptied, answers)]
        saved = sizes[emptied] - size(kept[emptied])
        sizes[emptied] -= saved
        excess, emptied = excess - saved, emptied + 1
    while excess > 0 and dropped < newest:
        excess, dropped = excess - sizes[dropped], dropped + 1
    if excess > 0 and kept:
        kept[newest] = _cut(kept[newest], room)
    return [message for exchange in kept[dropped:] for message in exchange], dropped, emptied


def _emptied(answer: ChatMessage) -> ChatMessage:
    return answer if len(answer["content"]) <= len(LEFT_OUT) else {**answer, "content": LEFT_OUT}


def _cut(exchange: Exchange, room: int) -> Exchange:
    """The reply's text is cut like the outputs. Its calls and its thinking must stay whole."""
    most = max(len(message["content"]) for message in exchange)
    while True:
        most = max(SHORTEST_OUTPUT_CHARS, most * 3 // 4)
        cut = [{**each, "content": shortened(each["content"], most)} for each in exchange]
        if most == SHORTEST_OUTPUT_CHARS or size(cut) <= room:
            return cut
