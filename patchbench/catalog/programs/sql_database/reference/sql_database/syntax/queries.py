"""The grammar of queries."""

from . import nodes
from .expressions import ExpressionParser


class QueryParser(ExpressionParser):
    """Reads SELECT, VALUES, set operations and WITH."""

    def query(self):
        """Read a whole query."""
        common_tables = []
        if self.accept("with"):
            recursive = self.accept("recursive")
            common_tables = self.separated(lambda: self._common_table(recursive))
        body = self._set_chain(["union", "except"], self._intersection)
        order_by = self.order_by()
        limit = self.clause("limit")
        offset = self.clause("offset")
        return nodes.Query(common_tables, body, order_by, limit, offset)

    def select_list(self):
        """Read the items after SELECT or RETURNING."""
        return self.separated(self._item)

    def _common_table(self, recursive):
        name = self.name()
        columns = self.optional_names()
        self.expect("as")
        return nodes.CommonTable(name, columns, self.enclosed(self.query), recursive)

    def _intersection(self):
        return self._set_chain(["intersect"], self._simple_query)

    def _set_chain(self, ops, read):
        left = read()
        while (op := self.choose(*ops)) is not None:
            keep_all = self.accept("all")
            left = nodes.SetOperation(op, keep_all, left, read())
        return left

    def _simple_query(self):
        if self.at("("):
            return self.enclosed(self.query)
        if self.expect("select", "values") == "values":
            return nodes.Values(self.separated(lambda: self.enclosed_list(self.expression)))
        return self._select()

    def _select(self):
        distinct = self.choose("distinct", "all") == "distinct"
        items = self.select_list()
        source = self._from_list() if self.accept("from") else None
        where = self.clause("where")
        group_by = self.separated(self.expression) if self.accept("group", "by") else []
        having = self.clause("having")
        return nodes.Select(distinct, items, source, where, group_by, having)

    def _item(self):
        if self.accept("*"):
            return nodes.Star(None)
        start = self.position
        if self.at_name():
            table = self.name()
            if self.accept(".", "*"):
                return nodes.Star(table)
            self.position = start
        expr, text = self.with_text(self.expression)
        return nodes.Item(expr, self._alias(), text)

    def _alias(self):
        if self.accept("as") or self.at_name():
            return self.name()
        return None

    def _from_list(self):
        source, *others = self.separated(self._joined)
        for other in others:
            source = nodes.Join("inner", source, other, None, [], False)
        return source

    def _joined(self):
        source = self._from_item()
        while (join := self._join(source)) is not None:
            source = join
        return source

    def _join(self, left):
        if self.accept("cross", "join"):
            return nodes.Join("inner", left, self._from_item(), None, [], False)
        natural = self.accept("natural")
        kind = self.choose("inner", "left", "right", "full")
        if kind is None and not natural and not self.at("join"):
            return None
        if kind in ("left", "right", "full"):
            self.accept("outer")
        self.expect("join")
        right = self._from_item()
        on, using = (None, []) if natural else self._join_condition()
        return nodes.Join(kind or "inner", left, right, on, using, natural)

    def _join_condition(self):
        if self.expect("on", "using") == "on":
            return self.expression(), []
        return None, self.enclosed_list(self.name)

    def _from_item(self):
        if self.at_subquery():
            return self._derived()
        if self.at("("):
            return self.enclosed(self._joined)
        name = self.name()
        return nodes.TableRef(name, self._alias() or name)

    def _derived(self):
        query = self.enclosed(self.query)
        alias = self._alias()
        if alias is None:
            raise self.error("a query in FROM needs an alias")
        return nodes.Derived(query, alias, self.optional_names())
