"""The first pass: comments, variables, conditionals, loops, macros and includes."""

from ..diagnostics import MAIN
from ..errors import MarkupError, SettingsError
from ..settings import check_option
from .evaluation import evaluate, substitute
from .expressions import ExpressionParser
from .lines import Arguments, Cursor, Line, directive_of, is_fence, split_lines
from .values import Scope, import_value, need_list

MAX_CALL_DEPTH = 20
_STRAYS = ("elif", "else", "endif", "endfor", "endmacro")


class Macro:
    """Lines to expand later, and the parameters that they use."""

    def __init__(self, parameters, body):
        self.parameters = parameters
        self.body = body

    def scope_for(self, arguments, outer, position):
        """The scope in which the body runs for these (name, value) arguments."""
        given = self._match(arguments, position)
        scope = Scope({}, outer)
        for name, default in self.parameters:
            if name in given:
                scope.set(name, given[name])
            elif default is not None:
                scope.set(name, evaluate(default, scope, position))
            else:
                raise MarkupError(f"missing argument {name!r}", position)
        return scope

    def _match(self, arguments, position):
        names = [name for name, _ in self.parameters]
        given = {}
        named = False
        for index, (name, value) in enumerate(arguments):
            if name is not None:
                named = True
            elif named:
                raise MarkupError("an unnamed argument follows a named one", position)
            elif index >= len(names):
                raise MarkupError("too many arguments", position)
            else:
                name = names[index]
            if name not in names or name in given:
                raise MarkupError(f"unexpected argument {name!r}", position)
            given[name] = value
        return given


def read_signature(parser, position):
    """Read `name(a, b=default)`; the brackets may be left out when they are empty."""
    name = parser.name()
    parameters = parser.sequence(parser.parameter, ")") if parser.accept("(") else []
    parser.finish()
    if len(dict(parameters)) < len(parameters):
        raise MarkupError("a parameter is named twice", position)
    return name, parameters


def read_call(parser, scope, position):
    """Read `name(value, key=value)` and work out the values."""
    name = parser.name()
    arguments = parser.sequence(parser.argument, ")") if parser.accept("(") else []
    parser.finish()
    return name, [(key, evaluate(tree, scope, position)) for key, tree in arguments]


class _Statement:
    def __init__(self, line, cursor, scope):
        self.name, self.rest = directive_of(line)
        self.line = line
        self.cursor = cursor
        self.scope = scope
        self.position = line.stripped().position

    def parser(self):
        return ExpressionParser(self.rest.text, self.position)

    def value(self, parser, convert=None):
        return evaluate(parser.last_expression(), self.scope, self.position, convert)

    def body(self):
        return self.cursor.take_body(self.line, (self.name,), "end" + self.name)


def _branches(opener, body):
    branches = [(opener, [])]
    cursor = Cursor(body)
    depth = 0
    while cursor.peek() is not None:
        line = cursor.take()
        name, _ = directive_of(line)
        if depth == 0 and name in ("elif", "else"):
            if directive_of(branches[-1][0])[0] == "else":
                raise line.error(f"@{name} follows @else")
            branches.append((line, []))
            continue
        depth += {"if": 1, "endif": -1}.get(name, 0)
        branches[-1][1].append(line)
        if is_fence(line):
            branches[-1][1].extend(cursor.take_fenced(line))
    return branches


def _indented(lines, amount):
    return [
        Line(" " * amount + line.text, line.position.shifted(-amount), line.shift)
        if line.text
        else line
        for line in lines
    ]


def _loop_record(index, count):
    return {"index": index, "count": count, "first": index == 1, "last": index == count}


class Preprocessor:
    """Expands a source into plain markup lines, and gathers its `@option` settings."""

    def __init__(self, variables, includes, reporter):
        self.options = {}
        self._globals = Scope(import_value(variables))
        self._includes = includes
        self._reporter = reporter
        self._macros = {}
        self._open_sources = []
        self._seen_sources = set()
        self._call_depth = 0
        self._handlers = {
            "set": self._set,
            "default": self._default,
            "unset": self._unset,
            "option": self._option,
            "if": self._if,
            "for": self._for,
            "macro": self._macro,
            "call": self._call,
            "include": self._include,
            "warn": self._warn,
            "error": self._error,
        }

    def run(self, source):
        """The lines that the main source expands to."""
        return self._expand(split_lines(source, MAIN), self._globals)

    def _expand(self, lines, scope):
        output = []
        cursor = Cursor(lines)
        while cursor.peek() is not None:
            output.extend(self._step(_Statement(cursor.take(), cursor, scope)))
        return output

    def _step(self, statement):
        line = statement.line
        if is_fence(line):
            return [line] + statement.cursor.take_fenced(line)
        if line.text.lstrip().startswith("%%"):
            return []
        if statement.name in _STRAYS:
            raise line.error(f"unexpected @{statement.name}")
        if statement.name in self._handlers:
            return self._handlers[statement.name](statement) or []
        return [substitute(line, statement.scope)]

    def _assignment(self, statement):
        parser = statement.parser()
        name = parser.name()
        parser.expect("=")
        return name, statement.value(parser)

    def _set(self, statement):
        statement.scope.set(*self._assignment(statement))

    def _default(self, statement):
        name, value = self._assignment(statement)
        if statement.scope.get(name) is None:
            statement.scope.set(name, value)

    def _unset(self, statement):
        parser = statement.parser()
        statement.scope.unset(parser.name())
        parser.finish()

    def _option(self, statement):
        name, value = self._assignment(statement)
        try:
            self.options[name] = check_option(name, value)
        except SettingsError as error:
            raise statement.line.error(str(error)) from None

    def _if(self, statement):
        for line, body in _branches(statement.line, statement.body()):
            test = _Statement(line, statement.cursor, statement.scope)
            if test.name == "else" or test.value(test.parser()):
                return self._expand(body, statement.scope)
        return []

    def _for(self, statement):
        parser = statement.parser()
        name = parser.name()
        parser.expect("in")
        items = statement.value(parser, need_list)
        body = statement.body()
        output = []
        for index, item in enumerate(items, 1):
            outer = statement.scope.bind({name: item, "loop": _loop_record(index, len(items))})
            output.extend(self._expand(body, statement.scope))
            statement.scope.bind(outer)
        return output

    def _macro(self, statement):
        name, parameters = read_signature(statement.parser(), statement.position)
        self._macros[name] = Macro(parameters, statement.body())

    def _call(self, statement):
        line = statement.line
        name, arguments = read_call(statement.parser(), statement.scope, statement.position)
        if name not in self._macros:
            raise line.error(f"unknown macro {name!r}")
        if self._call_depth >= MAX_CALL_DEPTH:
            raise line.error("macro calls are nested too deeply")
        macro = self._macros[name]
        scope = macro.scope_for(arguments, self._globals, statement.position)
        body = [Line(each.text, each.position, line.shift) for each in macro.body]
        self._call_depth += 1
        output = self._expand(body, scope)
        self._call_depth -= 1
        return _indented(output, line.indent)

    def _include(self, statement):
        line = statement.line
        rest = substitute(statement.rest, statement.scope)
        arguments = Arguments(line, rest, ("shift", "once", "optional"), subject=True)
        if arguments.subject is None:
            raise line.error("@include needs a name")
        name = arguments.subject.text
        shift = line.shift + arguments.number("shift", 0, 0)
        if not self._should_include(name, arguments, line):
            return []
        self._seen_sources.add(name)
        self._open_sources.append(name)
        output = self._expand(split_lines(self._includes[name], name, shift), statement.scope)
        self._open_sources.pop()
        return _indented(output, line.indent)

    def _should_include(self, name, arguments, line):
        once = arguments.choice("once", ("yes", "no"), "no") == "yes"
        optional = arguments.choice("optional", ("yes", "no"), "no") == "yes"
        if name not in self._includes:
            if optional:
                return False
            raise line.error(f"unknown include {name!r}")
        if once and name in self._seen_sources:
            return False
        if name in self._open_sources:
            raise line.error(f"{name!r} includes itself")
        return True

    def _warn(self, statement):
        message = substitute(statement.rest, statement.scope).text
        self._reporter.report("user-warning", statement.position, message)

    def _error(self, statement):
        raise statement.line.error(substitute(statement.rest, statement.scope).text)
