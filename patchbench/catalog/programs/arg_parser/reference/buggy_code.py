"""A small command-line parser with GNU-style options."""


class UsageError(Exception):
    """The command line does not fit the declared arguments."""


class _Argument:
    def __init__(self, name, kind, convert=str, required=False, many=False):
        self.name = name
        self.key = name.replace("-", "_")
        self.kind = kind
        self.convert = convert
        self.required = required
        self.many = many
        self.short = None
        self.default = None
        self.choices = None

    def initial(self):
        """Return the value the argument has when it is not given."""
        if self.kind == "flag":
            return False
        if self.kind == "counter":
            return 0
        return [] if self.many else self.default

    def read(self, text):
        """Convert text and check it against the choices; raise UsageError if either fails."""
        try:
            value = self.convert(text)
        except ValueError:
            raise UsageError(f"invalid value for {self.name}: {text!r}") from None
        if self.choices is not None and value not in self.choices:
            raise UsageError(f"{text!r} is not a choice for {self.name}")
        return value

    def synopsis(self):
        """Return this argument's part of the usage line."""
        if self.kind == "positional":
            text = self.key.upper()
        else:
            text = f"-{self.short}|--{self.name}" if self.short else f"--{self.name}"
        if self.choices is not None:
            text += " {" + ",".join(str(choice) for choice in self.choices) + "}"
        elif self.kind == "option":
            text += " " + self.key.upper()
        if not self.required:
            text = f"[{text}]"
        return text + "..." if self.many else text


def _looks_like_option(word):
    return len(word) > 1 and word.startswith("-") and not word[1].isdigit()


class Parser:
    """Collects argument declarations and parses command lines against them."""

    def __init__(self):
        self._long = {}
        self._short = {}
        self._positionals = []

    def flag(self, name, short=None):
        """Declare a switch: False by default, True when given, False again after --no-NAME."""
        self._add_option(_Argument(name, "flag"), short)

    def counter(self, name, short=None):
        """Declare a switch whose value is the number of times it was given."""
        self._add_option(_Argument(name, "counter", many=True), short)

    def option(
        self,
        name,
        short=None,
        convert=str,
        default=None,
        choices=None,
        required=False,
        repeat=False,
    ):
        """Declare an option with a value. The last value wins; repeat lists them all."""
        argument = _Argument(name, "option", convert, required, repeat)
        argument.default = default
        argument.choices = choices
        self._add_option(argument, short)

    def positional(self, name, convert=str, required=True, many=False):
        """Declare the next positional; with many it takes all the remaining words.

        Raises ValueError after a many positional, or if required after an optional one.
        """
        argument = _Argument(name, "positional", convert, required, many)
        self._check_key(argument.key)
        if self._positionals:
            last = self._positionals[-1]
            if last.many or (required and not last.required):
                raise ValueError(f"{name} cannot follow {last.name}")
        self._positionals.append(argument)

    def parse(self, argv):
        """Return {key: value} for every declared argument, or raise UsageError."""
        given = {}
        words = []
        rest = list(argv)
        while rest:
            word = rest.pop(0)
            if word == "--":
                words.extend(rest)
                break
            if not _looks_like_option(word):
                words.append(word)
            elif word.startswith("--"):
                self._parse_long(word[2:], rest, given)
            else:
                self._parse_cluster(word[1:], rest, given)
        self._assign_words(words, given)
        for argument in self._arguments():
            if argument.required and argument.key not in given:
                raise UsageError(f"{argument.name} is required")
            given.setdefault(argument.key, argument.initial())
        return given

    def usage(self, program):
        """Return the program, its options and then its positionals, joined by spaces."""
        return " ".join([program] + [argument.synopsis() for argument in self._arguments()])

    def _arguments(self):
        return list(self._long.values()) + self._positionals

    def _check_key(self, key):
        if any(argument.key == key for argument in self._arguments()):
            raise ValueError(f"{key} is already declared")

    def _add_option(self, argument, short):
        self._check_key(argument.key)
        if short is not None:
            if len(short) != 1 or not short.isalpha() or short in self._short:
                raise ValueError(f"short name {short!r} is invalid or taken")
            argument.short = short
            self._short[short] = argument
        self._long[argument.name] = argument

    def _find_long(self, name):
        """Return (argument, negated) for an exact name, a unique prefix or no-FLAG."""
        if name in self._long:
            return self._long[name], False
        matches = [known for known in self._long if known.startswith(name)]
        if len(matches) > 1:
            raise UsageError(f"--{name} is ambiguous")
        if matches:
            return self._long[matches[0]], False
        if name.startswith("no-"):
            argument = self._long.get(name[3:])
            if argument is not None and argument.kind == "flag":
                return argument, True
        raise UsageError(f"unknown option --{name}")

    def _parse_long(self, body, rest, given):
        name, equals, text = body.partition("=")
        argument, negated = self._find_long(name)
        if argument.kind == "option":
            _store(argument, text if equals else _take_value(argument, rest), given)
        elif equals:
            raise UsageError(f"--{argument.name} takes no value")
        else:
            _switch(argument, not negated, given)

    def _parse_cluster(self, letters, rest, given):
        for index, letter in enumerate(letters):
            if letter not in self._short:
                raise UsageError(f"unknown option -{letter}")
            argument = self._short[letter]
            if argument.kind == "option":
                _store(argument, letters[index + 1 :] or _take_value(argument, rest), given)
                break
            _switch(argument, True, given)

    def _assign_words(self, words, given):
        position = 0
        for word in words:
            if position >= len(self._positionals):
                raise UsageError(f"unexpected argument {word!r}")
            argument = self._positionals[position]
            _store(argument, word, given)
            if not argument.many:
                position += 1


def _take_value(argument, rest):
    if not rest or _looks_like_option(rest[0]):
        raise UsageError(f"--{argument.name} needs a value")
    return rest.pop(0)


def _store(argument, text, given):
    value = argument.read(text)
    if argument.many:
        given.setdefault(argument.key, []).append(value)
    else:
        given[argument.key] = value


def _switch(argument, on, given):
    if argument.kind == "counter":
        given[argument.key] = given.get(argument.key, 0) + 1
    else:
        given[argument.key] = on
