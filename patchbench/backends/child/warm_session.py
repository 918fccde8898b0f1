"""A pytest session that is configured once in the fork server and used once in each child.

There are two ways through it. The general one is pytest's own: `perform_collect`, then
`pytest_runtest_protocol` with every plugin. The plain one, for suites that were found at build to
need no optional plugin, makes the same pytest nodes and runs their set-up, call and teardown
without scanning directories or writing reports; the simplest tests use nodes made ahead.
"""

from __future__ import annotations

import importlib
import logging
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest
from _pytest.config import _prepareconfig

from .coverage import Coverage
from .narrowing import Narrowing
from .premade_nodes import Nodes
from .session import Session, SharedFixtures, canary

if TYPE_CHECKING:
    from .session import Collected

    Tests = dict[str, pytest.Item]  # by id, in the order of running

# These write files, talk to a person, or only ever add warnings.
_UNUSED = (
    "cacheprovider debugging faulthandler pastebin setuponly setupplan stepwise"
    " threadexception unraisableexception"
)
_PLAIN_FIXTURES = {"monkeypatch"}


class _StrictHandler(logging.Handler):
    """Under pytest, a log call that cannot be formatted fails the test."""

    in_test = False

    def emit(self, record: logging.LogRecord) -> None:
        if self.in_test:
            self.format(record)


class WarmSession(Session):
    def __init__(self, folder: str, plugins: Sequence[str]) -> None:
        """`folder` is empty and ours, so that no settings of the host are found."""
        super().__init__()
        settings = Path(folder, "pytest.ini")
        settings.write_text("[pytest]\n")
        arguments = ["-c", str(settings), "--assert=plain", "--capture=no", "--noconftest"]
        arguments += [f"-pno:{name}" for name in _UNUSED.split()]
        arguments += [f"-p{name}" for name in plugins]
        self.config = config = _prepareconfig([*arguments, folder])
        config._do_configure()
        config.option.trace = config.option.usepdb = False  # unittest cases ask for these
        manager = config.pluginmanager
        manager.unregister(name="terminalreporter")
        self._narrowing = Narrowing()
        for plugin in (self, self._one_pass, self._narrowing):
            manager.register(plugin)
        manager._noconftest = False
        self._session = pytest.Session.from_config(config)
        config.hook.pytest_sessionstart(session=self._session)
        settings.unlink()
        self._handler = _StrictHandler()
        logging.root.addHandler(self._handler)
        self.nodes = Nodes(self._session)
        self._home = folder
        self._plain = False
        # The report's own text is never used.
        pytest.Function._repr_failure_py = lambda *_, **__: ""  # type: ignore[method-assign, assignment]

    def _root(self) -> Path:
        """Point pytest at this child's directory. Tests that were collected ahead do without."""
        root = Path(self._home)
        config, session = self.config, self._session
        config._rootpath = session.path = config.pluginmanager._confcutdir = root
        session._bestrelpathcache.path = root  # type: ignore[attr-defined]
        config._tmp_path_factory._given_basetemp = root / ".pytest"  # type: ignore[attr-defined]
        return root

    def configure(self, home: str, settings: Mapping[str, Any], coverage: Coverage | None) -> None:
        self._home, self._plain = home, settings["plain"]
        self.config._inicache.update(settings["pytest"])
        if coverage:
            self.config.pluginmanager.register(SharedFixtures(coverage))

    def collect(
        self,
        files: Sequence[str],
        wanted: Collection[str] | None,
        tools: Collection[str],
        then: Collected,
    ) -> None:
        self._uncollected = {}
        tests: Tests = {}
        with warnings.catch_warnings(record=True):
            for group in [[file] for file in files] if self._plain else [files]:
                try:
                    if self._plain:
                        tests |= self._collect_plain(group[0], wanted)
                    else:
                        tests |= _by_id(self._collect(group, wanted))
                except BaseException as error:
                    if self._plain or not self._uncollected:
                        self._uncollected[group[0]] = getattr(error, "cause", error)
        then(tests, self._uncollected)

    def passes_canary(self, first: pytest.Item) -> bool:
        return self.run(self.nodes.bind("test_canary", canary), None) is None

    def _collect(
        self, files: Sequence[str], wanted: Collection[str] | None
    ) -> Sequence[pytest.Item]:
        root, manager = self._root(), self.config.pluginmanager
        # As at start-up: these may declare plugins and options, which later ones may not.
        manager._configured = False
        for folder in dict.fromkeys([root, *((root / file).parent for file in files)]):
            manager._loadconftestmodules(folder, "prepend", root, consider_namespace_packages=False)
        self._narrowing.choose(self.config, wanted)
        vars(self._session).pop("gethookproxy", None)  # It may know fewer conftests than there are.
        items = self._session.perform_collect([str(root / file) for file in files])
        self._hasten(self._session, items)
        return items

    def _collect_plain(self, file: str, wanted: Collection[str] | None) -> Tests:
        module = importlib.import_module(file.removesuffix(".py"))
        if wanted is not None and (tests := self.nodes.collect(module, file, wanted)):
            return tests
        node = pytest.Module.from_parent(self._session, path=self._root() / file, name=file)
        node.obj = module
        return _by_id(_leaves(node))

    def run(self, item: pytest.Item, following: pytest.Item | None) -> BaseException | None:
        if not self._plain:
            return super().run(item, following)
        errors = self._errors = []
        self._handler.in_test = True
        try:
            with warnings.catch_warnings(record=True):
                self._session._setupstate.setup(item)
                item.runtest()
        except BaseException as error:
            errors.append(error)
        self._tear_down(item, following)
        self._handler.in_test = False
        return errors[0] if errors else None

    def _tear_down(self, item: pytest.Item, following: pytest.Item | None) -> None:
        try:
            self._session._setupstate.teardown_exact(following)
        except BaseException as error:
            self._errors.append(error)

    def is_plain(self, items: Iterable[pytest.Item]) -> bool:
        """Whether the plain way would run `items` just as the general way does."""
        return not self.config.pluginmanager._conftest_plugins and all(map(_is_plain, items))


def _by_id(items: Iterable[pytest.Item]) -> Tests:
    return {item.nodeid: item for item in items}


def _leaves(collector: pytest.Collector) -> Iterator[pytest.Item]:
    for node in collector.collect():
        if isinstance(node, pytest.Item):
            yield node
        else:
            yield from _leaves(node)


def _is_plain(item: pytest.Item) -> bool:
    if type(item) is not pytest.Function:
        return False
    module = item.module
    fixtures = item._fixtureinfo.name2fixturedefs
    direct = getattr(getattr(item, "callspec", None), "params", {})
    return (
        item.path.parent == item.session.path
        and module.__name__ == item.path.stem
        and not hasattr(module, "pytest_plugins")
        and all(mark.name == "parametrize" for mark in item.iter_markers())
        # Not `request`, through which any fixture can be had.
        and all(name in fixtures for name in item.fixturenames)
        and all(
            name in direct
            or name in _PLAIN_FIXTURES
            or found[-1].func.__module__ == module.__name__
            for name, found in fixtures.items()
        )
        # pytest orders tests by the parameters of fixtures that outlive them.
        and all(fixtures[name][-1].scope == "function" for name in direct if name in fixtures)
    )
