"""The grammar of expressions, from the loosest operator to the tightest."""

from ..datatypes import TYPE_NAMES, DataType, in_range, parse_date
from ..operators import COMPARISONS
from . import nodes
from .tokens import Cursor

_CONSTANTS = {"null": None, "true": True, "false": False}


class ExpressionParser(Cursor):
    """Reads expressions. A subclass supplies `query` for the subqueries in them."""

    def expression(self):
        """Read a whole expression."""
        return self._chain("or", lambda: self._chain("and", self._negation))

    def order_by(self):
        """Read an optional ORDER BY clause as a list of terms."""
        return self.separated(self._order_term) if self.accept("order", "by") else []

    def clause(self, *words):
        """Read the expression after some keywords, or return None if they are absent."""
        return self.expression() if self.accept(*words) else None

    def data_type(self):
        """Read the name of a type."""
        word = self.expect(*TYPE_NAMES)
        if word == "varchar" and self.at("("):
            return DataType("text", self.enclosed(self.integer))
        return DataType(TYPE_NAMES[word])

    def at_subquery(self):
        """Whether a query in parentheses comes next."""
        return any(self.at("(", word) for word in ("select", "with", "values"))

    def _order_term(self):
        expr = self.expression()
        descending = self.choose("asc", "desc") == "desc"
        nulls_first = self.choose("nulls first", "nulls last") == "nulls first"
        return nodes.OrderTerm(expr, descending, nulls_first)

    def _chain(self, op, read):
        operands = [read()]
        while self.accept(op):
            operands.append(read())
        return nodes.Logical(op, operands) if len(operands) > 1 else operands[0]

    def _negation(self):
        if self.accept("not"):
            return nodes.Not(self._negation())
        operand = self._predicate()
        return self._is_test(operand) if self.accept("is") else operand

    def _is_test(self, operand):
        negated = self.accept("not")
        if self.accept("distinct", "from"):
            test = nodes.Distinct(operand, self._concatenation())
            return nodes.Not(test) if negated else test
        test = nodes.Distinct(operand, nodes.Literal(_CONSTANTS[self.expect(*_CONSTANTS)]))
        return test if negated else nodes.Not(test)

    def _predicate(self):
        operand = self._concatenation()
        op = self.choose(*COMPARISONS)
        if op is not None:
            return self._comparison(op, operand)
        if self.accept("not"):
            return nodes.Not(self._match(self.expect("in", "between", "like", "ilike"), operand))
        word = self.choose("in", "between", "like", "ilike")
        return operand if word is None else self._match(word, operand)

    def _comparison(self, op, left):
        quantifier = self.choose("any", "all")
        if quantifier is None:
            return nodes.Comparison(op, left, self._concatenation())
        return nodes.Quantified(op, left, quantifier == "all", self.enclosed(self.query))

    def _match(self, word, operand):
        if word == "between":
            return self._between(operand)
        if word != "in":
            return nodes.Like(operand, self._concatenation(), self._escape(), word == "ilike")
        if self.at_subquery():
            return nodes.Quantified("=", operand, False, self.enclosed(self.query))
        return nodes.InList(operand, self.enclosed_list(self.expression))

    def _between(self, operand):
        low = nodes.Comparison(">=", operand, self._concatenation())
        self.expect("and")
        high = nodes.Comparison("<=", operand, self._concatenation())
        return nodes.Logical("and", [low, high])

    def _escape(self):
        if not self.accept("escape"):
            return None
        token = self.peek()
        if token.kind != "string" or len(token.value) != 1:
            raise self.error("ESCAPE takes one character in quotes")
        return self.advance().value

    def _binary(self, ops, read):
        left = read()
        while (op := self.choose(*ops)) is not None:
            left = nodes.Arithmetic(op, left, read())
        return left

    def _concatenation(self):
        return self._binary(["||"], self._sum)

    def _sum(self):
        return self._binary(["+", "-"], self._product)

    def _product(self):
        return self._binary(["*", "/", "%"], self.operand)

    def operand(self):
        """Read an expression that has no infix operator outside parentheses."""
        if not self.accept("-"):
            return self._primary()
        if self.peek().kind == "number":
            return nodes.Literal(in_range(-self.advance().value))
        return nodes.Minus(self.operand())

    def _primary(self):
        kind = self.peek().kind
        if kind == "number":
            return nodes.Literal(in_range(self.advance().value))
        if kind == "string":
            return nodes.Literal(self.advance().value)
        if kind == "parameter":
            return self._parameter()
        if self.at_name():
            return self._named()
        if self.at_subquery():
            return nodes.Subquery(self.enclosed(self.query))
        if self.at("("):
            return self.enclosed(self.expression)
        return self._keyword_form()

    def _keyword_form(self):
        if self.accept("case"):
            return self._case()
        if self.accept("cast"):
            return self.enclosed(self._cast)
        if self.accept("exists"):
            return nodes.Exists(self.enclosed(self.query))
        if self.accept("current_date"):
            return nodes.CurrentDate()
        word = self.choose(*_CONSTANTS)
        if word is None:
            raise self.error("expected an expression")
        return nodes.Literal(_CONSTANTS[word])

    def _parameter(self):
        text = self.peek().value
        key = len(self.placeholders) if text == "?" else text[1:]
        if self.placeholders and type(key) is not type(self.placeholders[0]):
            raise self.error("cannot mix ? with named placeholders")
        self.advance()
        self.placeholders.append(key)
        return nodes.Parameter(key)

    def _named(self):
        name = self.name()
        if name == "date" and self.peek().kind == "string":
            return nodes.Literal(parse_date(self.advance().value))
        if self.accept("("):
            return self._call(name)
        if self.accept("."):
            return nodes.ColumnRef(name, self.name())
        return nodes.ColumnRef(None, name)

    def _cast(self):
        operand = self.expression()
        self.expect("as")
        return nodes.Cast(operand, self.data_type())

    def _case(self):
        subject = None if self.at("when") else self.expression()
        self.expect("when")
        branches = [self._branch(subject)]
        while self.accept("when"):
            branches.append(self._branch(subject))
        otherwise = self.clause("else") or nodes.Literal(None)
        self.expect("end")
        return nodes.Case(branches, otherwise)

    def _branch(self, subject):
        condition = self.expression()
        if subject is not None:
            condition = nodes.Comparison("=", subject, condition)
        self.expect("then")
        return condition, self.expression()

    def _call(self, name):
        star = name == "count" and self.accept("*")
        distinct = not star and self.accept("distinct")
        args = [] if star or self.at(")") else self.separated(self.expression)
        order_by = self.order_by()
        self.expect(")")
        condition = None
        if self.accept("filter", "(", "where"):
            condition = self.expression()
            self.expect(")")
        window = self.enclosed(self._window) if self.accept("over") else None
        return nodes.Call(name, args, star, distinct, order_by, condition, window)

    def _window(self):
        partition_by = self.separated(self.expression) if self.accept("partition", "by") else []
        order_by = self.order_by()
        unit = self.choose("rows", "groups", "range")
        frame = nodes.Frame("groups", None, 0) if unit is None else self._frame(unit)
        return nodes.Window(partition_by, order_by, frame)

    def _frame(self, unit):
        between = self.accept("between")
        start = self._frame_edge("preceding")
        end = 0
        if between:
            self.expect("and")
            end = self._frame_edge("following")
        if start is not None and end is not None and start > end:
            raise self.error("a frame cannot start after its end")
        return nodes.Frame(unit, start, end)

    def _frame_edge(self, open_side):
        if self.accept("unbounded"):
            self.expect(open_side)
            return None
        if self.accept("current", "row"):
            return 0
        distance = self.integer()
        return -distance if self.expect("preceding", "following") == "preceding" else distance
