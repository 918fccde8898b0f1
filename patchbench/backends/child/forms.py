"""How to read what an object holds, without running any of its own code."""

from __future__ import annotations

import gc
import os
import weakref
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from types import (
    BuiltinFunctionType,
    FunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any, NamedTuple

ATOMS = frozenset(map(id, (type(None), bool, int, float, complex, str, bytes, range, type(...))))
FIXED, HOLDER, ASKED = range(3)  # A change shows never, in a sweep of many, or only when asked for.

# A metaclass can override the usual ways to these.
_namespace_of, bases_of, _flags_of, _name_of, _module_of = (
    vars(type)[name].__get__
    for name in ("__dict__", "__mro__", "__flags__", "__qualname__", "__module__")
)
OPEN = "<open>"  # the last part of a file or a socket through which anything may pass
_HEAP_TYPE = 1 << 9


class Form(NamedTuple):
    change: int
    parts: Callable[[Any], list[Any]]


def name_of(kind: type) -> str:
    return f"{_module_of(kind)}.{_name_of(kind)}"


def module_of(kind: type) -> str:
    return str(_module_of(kind))


def is_built_in(kind: type) -> bool:
    """Whether its attributes are beyond change."""
    return not _flags_of(kind) & _HEAP_TYPE


def members_of(kind: type) -> list[Any]:
    """The dictionary behind its `__dict__`, in a list that is empty if that cannot change."""
    return [] if is_built_in(kind) else gc.get_referents(_namespace_of(kind))


def title(thing: Any) -> str:
    """All of an atom, and the name of anything else or of its class."""
    kind = type(thing)
    if id(kind) in ATOMS:
        return hex(thing) if kind is int else ascii(thing)
    if issubclass(kind, type):
        return name_of(thing)
    if issubclass(kind, ModuleType):
        return str(vars(thing).get("__name__"))
    if issubclass(kind, weakref.ref):
        return f"weak {title(weakref.ref.__call__(thing))}"
    if kind is FunctionType or kind is BuiltinFunctionType:
        return f"{thing.__module__}.{thing.__name__}"
    return name_of(kind)


def is_native(kind: type) -> bool:
    """Whether it is written in C, and so may hold what Python does not show."""
    members = _namespace_of(kind)
    new, descriptors = members.get("__new__"), (MethodDescriptorType, WrapperDescriptorType)
    return (
        is_built_in(kind)
        or (type(new) is BuiltinFunctionType and new.__self__ is kind)
        or any(type(each) in descriptors and each.__objclass__ is kind for each in members.values())
    )


def _file(file: Any) -> list[Any]:
    is_idle = file.closed or file.fileno() < 3 or file.name == os.devnull
    return [] if is_idle else [OPEN]


def precision_of(context: Any) -> str:
    """The settings of a context of `decimal`, without the flags that any sum may raise."""
    traps = sorted(signal.__name__ for signal, is_set in context.traps.items() if is_set)
    return repr((context.prec, context.rounding, context.Emin, context.Emax, context.clamp, traps))


def _iterator(thing: Any) -> list[Any]:
    return [thing.__length_hint__()]


def _generator(thing: Any) -> list[Any]:
    return [thing.gi_frame and thing.gi_frame.f_lasti]


def _each(names: str, what: Any) -> dict[str, Any]:
    """By name without the module, which differs between Pythons."""
    return dict.fromkeys(names.split(), what)


_PYTHONS_OWN = frozenset(
    """abc array ast builtins collections contextvars datetime decimal functools hamt io itertools
    operator random re socket sre struct thread types typing weakref zoneinfo""".split()  # noqa: SIM905
)
# All that these hold is shown to the garbage collector.
_HOLDERS = frozenset(
    """object list set deque cell property classmethod staticmethod
    partial SimpleNamespace _local _lru_cache_wrapper _lru_list_elem AST BaseException Generic
    TypeVar ParamSpec ParamSpecArgs ParamSpecKwargs TypeVarTuple TypeAliasType Context hamt
    hamt_bitmap_node hamt_array_node Token ContextVar tzinfo map filter zip chain _IOBase
    TextIOWrapper BufferedReader BufferedWriter BufferedRandom _TextIOBase _BufferedIOBase
    _RawIOBase""".split()  # noqa: SIM905
)
_FIXED_HOLDERS = frozenset(
    """tuple frozenset mappingproxy dict_keys dict_values dict_items method method-wrapper super
    builtin_function_or_method builtin_method slice GenericAlias UnionType Union attrgetter
    itemgetter methodcaller _tuplegetter KeyWrapper""".split()  # noqa: SIM905
)
_PARTLESS = frozenset(
    """getset_descriptor member_descriptor method_descriptor classmethod_descriptor frame
    wrapper_descriptor traceback NotImplementedType _abc_data ReferenceType weakref ProxyType
    weakproxy CallableProxyType weakcallableproxy NoDefaultType _PlaceholderType
    IncrementalNewlineDecoder""".split()  # noqa: SIM905
)
# What a value is, given its native class and itself.
_VALUES: dict[str, Callable[[Any, Any], list[Any]]] = {
    **_each("str bytes float complex Decimal ZoneInfo", lambda kind, x: [kind.__repr__(x)]),
    **_each("date timedelta timezone", lambda kind, x: [kind.__repr__(x)]),
    **_each("datetime time", lambda kind, x: [x.fold, *kind.__reduce__(x)[1]]),
    "int": lambda kind, x: [kind.__index__(x)],
    "Pattern": lambda kind, x: [x.pattern, x.flags],
    "Match": lambda kind, x: [x.re, x.string, repr(x.regs)],
    "Struct": lambda kind, x: [x.format],
    "code": lambda kind, x: [x.co_code, x.co_consts, x.co_names],
}
_READERS: dict[str, Callable[[Any], list[Any]]] = {
    **_each("bytearray array", lambda x: [bytes(memoryview(x))]),
    **_each("BytesIO StringIO", lambda x: [] if x.closed else [x.getvalue(), x.tell()]),
    **_each("lock RLock", lambda x: ["<locked" in repr(x)]),
    **_each("list_iterator tuple_iterator range_iterator str_iterator", _iterator),
    **_each("str_ascii_iterator set_iterator dict_keyiterator dict_itemiterator", _iterator),
    "count": lambda x: [repr(x)],
    "Random": lambda x: [hash(_native(type(x)).getstate(x))],
    "generator": _generator,
    "socket": lambda x: [OPEN] if x.fileno() >= 0 else [],
    "FileIO": _file,
}


def _native(kind: type) -> Any:
    return next(filter(is_native, bases_of(kind)))


def _nothing(thing: Any) -> list[Any]:
    return []


def items(table: dict[Any, Any]) -> list[Any]:
    return [*chain.from_iterable(dict.items(table))]


LEAF = Form(FIXED, _nothing)


def form_of(kind: type) -> Form | None:
    """For the instances of a class. None if they can change in ways that cannot be read."""
    native = _native(kind)
    if name_of(native) == "decimal.Context":
        return Form(ASKED, lambda context: [precision_of(context)])
    name = _name_of(native) if module_of(native).lstrip("_") in _PYTHONS_OWN else ""
    name = "BaseException" if BaseException in bases_of(native) else name
    name = "tuple" if tuple in bases_of(native) else name
    if name in _PARTLESS:
        return LEAF
    if name in _READERS:
        return Form(ASKED, _with(kind, _READERS[name]))
    if name in _VALUES:
        value = _VALUES[name]
        return Form(FIXED if kind is native else HOLDER, _with(kind, lambda x: value(native, x)))
    if name in ("dict", "OrderedDict", "defaultdict"):
        return Form(ASKED, _with(kind, items))
    if name in _HOLDERS or name in _FIXED_HOLDERS:
        return Form(HOLDER if name in _HOLDERS or kind is not native else FIXED, _with(kind))
    return None


def _with(kind: type, more: Callable[[Any], list[Any]] = _nothing) -> Callable[[Any], list[Any]]:
    found = (_namespace_of(base).get("__dict__") for base in bases_of(kind))
    makers = [each for each in found if type(each) in (GetSetDescriptorType, MemberDescriptorType)]

    def parts(thing: Any) -> list[Any]:
        # Python makes an object's dictionary when it is first asked for, which is no change.
        own = []
        with suppress(AttributeError):
            own = [maker.__get__(thing) for maker in makers[:1]]
        return [*own, *gc.get_referents(thing), *more(thing)]

    return parts
