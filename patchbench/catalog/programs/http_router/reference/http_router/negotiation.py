"""Chooses a media type from an Accept header."""


def _quality(parameters):
    """Return the q among the parameters: 1.0 if absent, None if invalid."""
    for parameter in parameters:
        key, _, value = parameter.partition("=")
        if key.strip() != "q":
            continue
        try:
            quality = float(value)
        except ValueError:
            return None
        return quality if 0 <= quality <= 1 else None
    return 1.0


def parse_accept(header):
    """List lower-cased (range, q) in order, dropping malformed entries."""
    entries = []
    for entry in header.lower().split(","):
        media_range, *parameters = entry.split(";")
        quality = _quality(parameters)
        if "/" in media_range and quality is not None:
            entries.append((media_range.strip(), quality))
    return entries


def _preference(offer, entries):
    family = offer.partition("/")[0]
    for wanted in (offer, family + "/*", "*/*"):
        for media_range, quality in entries:
            if media_range == wanted:
                return quality
    return 0


def negotiate(header, offers):
    """Return the offer with the highest q above 0, the earliest on a tie, or None."""
    entries = parse_accept(header.strip() or "*/*")
    best, best_quality = None, 0
    for offer in offers:
        quality = _preference(offer.lower(), entries)
        if quality > best_quality:
            best, best_quality = offer, quality
    return best
