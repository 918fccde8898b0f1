"""A document as a set of linked web pages."""

import re

from ..nodes import walk
from ..structure.access import excerpt, full_title, model_of, whole
from ..structure.sections import build_tree, split_at
from ..webpage import container, element, escape, render_html

HOME = "index.html"
_INNER_LINK = re.compile(r'<a href="#([^"]*)">')


class WebPage:
    """One file of a site."""

    def __init__(self, name, title, section, blocks):
        self.name = name
        self.title = title
        self.section = section
        self.blocks = blocks

    def link(self, **attributes):
        """A link to the page."""
        return element("a", escape(self.title), href=self.name, **attributes)


def _file_name(anchor, taken):
    name = f"{anchor.lower()}.html"
    copy = 1
    while name in taken:
        copy += 1
        name = f"{anchor.lower()}-{copy}.html"
    return name


def _make_pages(model, split):
    (root, front), *parts = split_at(build_tree(model.blocks), whole("split", split, 1, 4))
    pages = [WebPage(HOME, model.title() or "Home", root, front)]
    for section, blocks in parts:
        name = _file_name(section.anchor, [page.name for page in pages])
        pages.append(WebPage(name, full_title(section.heading), section, blocks))
    return pages


class Site:
    """The pages of a document, and the ways between them."""

    def __init__(self, model, split):
        self._model = model
        self.pages = _make_pages(model, split)
        self.homes = {}
        for page in self.pages:
            for anchor in self._anchors(page):
                self.homes.setdefault(anchor, page)

    def _anchors(self, page):
        for node in walk(page.blocks):
            if node.kind == "bibliography":
                yield from (work.anchor for work in self._model.bibliography.works)
            elif node.anchor is not None:
                yield node.anchor

    def address(self, anchor, origin=None):
        """How an anchor is reached from a page."""
        home = self.homes.get(anchor, origin)
        if home is origin:
            return "#" + anchor
        return home.name if home.section.anchor == anchor else f"{home.name}#{anchor}"

    def ancestors(self, page):
        """The pages above a page, from the top down."""
        above = [self.pages[0].section] + page.section.trail()
        return [each for each in self.pages if each.section in above and each is not page]

    def _trail(self, page):
        links = [each.link() for each in self.ancestors(page)]
        return [element("nav", " / ".join(links), class_="trail")] if links else []

    def _menu(self, page):
        children = [each for each in self.pages if each.section.parent is page.section]
        items = [element("li", each.link()) for each in children]
        return container("ul", items, class_="menu") if items else []

    def _pager(self, page):
        index = self.pages.index(page)
        links = [self.pages[index - 1].link(rel="prev")] if index else []
        links.extend(each.link(rel="next") for each in self.pages[index + 1 : index + 2])
        return [element("nav", " ".join(links), class_="pager")] if links else []

    def _content(self, page):
        html = render_html(excerpt(self._model, page.blocks), False)
        linked = _INNER_LINK.sub(lambda match: f'<a href="{self.address(match[1], page)}">', html)
        return [linked] if linked else []

    def render(self, page, navigation, standalone):
        """The HTML of one page."""
        lines = self._content(page)
        if navigation:
            lines = self._trail(page) + lines + self._menu(page) + self._pager(page)
        if standalone:
            head = ['<meta charset="utf-8">', element("title", escape(page.title))]
            whole_page = container("head", head) + container("body", lines)
            lines = ["<!DOCTYPE html>"] + container("html", whole_page)
        return "\n".join(lines)


def build_site(document, *, split=1, navigation=True, standalone=False):
    """The HTML of each page of a site, by file name."""
    site = Site(model_of(document), split)
    return {page.name: site.render(page, navigation, standalone) for page in site.pages}


def site_map(document, *, split=1):
    """The pages of a site, in reading order."""
    site = Site(model_of(document), split)
    return [(len(site.ancestors(page)), page.name, page.title) for page in site.pages]


def site_addresses(document, *, split=1, base=""):
    """Where each anchor of a document ends up in its site."""
    site = Site(model_of(document), split)
    prefix = base.rstrip("/") + "/" if base else ""
    return {anchor: prefix + site.address(anchor) for anchor in site.homes}
