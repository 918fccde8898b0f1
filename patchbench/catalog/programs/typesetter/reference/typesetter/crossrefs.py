"""Writing the text of cross-references."""

from itertools import groupby

from .nodes import NBSP, Link, Text, plain_text
from .numbering import designation, noun_of

UNRESOLVED = "??"


def _title_of(target):
    return plain_text(target.children) or designation(target)


def _plural(noun):
    return "Appendices" if noun == "Appendix" else noun + "s"


def _link(reference, target, text):
    return Link(reference.position, "#" + target.anchor, [Text(reference.position, text)])


def _series(reference, groups):
    """Lists of nodes joined with commas and a final "and"."""
    joined = []
    for index, group in enumerate(groups):
        if index:
            separator = " and " if index == len(groups) - 1 else ", "
            joined.append(Text(reference.position, separator))
        joined.extend(group)
    return joined


def _numbers(reference, targets):
    links = [_link(reference, target, target.number or _title_of(target)) for target in targets]
    return _series(reference, [[link] for link in links])


def _group_key(target):
    return None if target.number is None else noun_of(target)


def _named_groups(reference):
    groups = []
    for noun, members in groupby(reference.targets, _group_key):
        targets = list(members)
        if noun is None:
            groups.extend([_link(reference, target, _title_of(target))] for target in targets)
        elif len(targets) == 1:
            groups.append([_link(reference, targets[0], noun + NBSP + targets[0].number)])
        else:
            lead = Text(reference.position, _plural(noun) + NBSP)
            groups.append([lead] + _numbers(reference, targets))
    return groups


def _wording(reference):
    if not reference.targets:
        return [Text(reference.position, UNRESOLVED)]
    if reference.form == "num":
        return _numbers(reference, reference.targets)
    if reference.form == "title":
        target = reference.targets[0]
        return [_link(reference, target, _title_of(target))]
    return _series(reference, _named_groups(reference))


def _find_targets(reference, labels, reporter):
    missing = [label for label in reference.labels if label not in labels]
    for label in missing:
        reporter.report("unknown-label", reference.position, f"unknown label {label!r}")
    if missing:
        return []
    return [labels[label] for label in dict.fromkeys(reference.labels)]


def resolve_references(catalogue, reporter):
    """Give every cross-reference its targets and its text.

    Titles are quoted last, so that they show the numbers that they themselves refer to.
    """
    for reference in catalogue.references:
        reference.targets = _find_targets(reference, catalogue.labels, reporter)
    for reference in sorted(catalogue.references, key=lambda each: each.form == "title"):
        reference.children = _wording(reference)
