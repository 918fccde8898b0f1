"""The manual is true. Blocks marked `python` or `bash` are run, a page at a time.

Those marked `sh` or `py` need something from outside, so only their names and options are checked.
"""

import argparse
import ast
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from live_server import ROOT, live_server
from scripted_endpoint import ScriptedEndpoint, completion

from patchbench import cli, limits
from patchbench.tasks.index import open_index

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(language, text) for language, text in found if language in languages]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def addresses():
    with live_server() as server, ScriptedEndpoint(lambda _: completion("GIVE UP")) as model:
        address = server.url.removeprefix("http://")
        yield {"127.0.0.1:7860": address, "http://localhost:8000/v1": model.url}


@pages_with("python", "bash")
def test_the_examples_run(page, addresses, tmp_path):
    # Importing OpenEnv takes seconds, so a page's Python shares one interpreter.
    python = "\n".join(f"exec({text!r}, {{}})" for _, text in blocks(page, "python"))
    shell = "\n".join(text for _, text in blocks(page, "bash"))
    env = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    for command, text in (([sys.executable, "-c"], python), (["bash", "-euc"], shell)):
        for written, real in addresses.items():
            text = text.replace(written, real)
        done = subprocess.run(
            [*command, text], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
    if page.name == "README.md":
        assert '"reward":0.9375,"done":true' in done.stdout


COMMAND = re.compile(rf"\bpatchbench ((?:{'|'.join(cli.COMMANDS)})\b[^|&;>\n]*)")


def unknown_options(command):
    """Compared whole, since argparse would take `--task` as short for `--tasks`."""
    words = command.split()
    parser = cli._parser(words)
    for word in words:
        choosers = [a for a in parser._actions if isinstance(a, argparse._SubParsersAction)]
        parser = choosers[0].choices.get(word, parser) if choosers else parser
    return set(re.findall(r"(?<![\w-])--[\w-]+", command)) - parser._option_string_actions.keys()


def test_an_option_that_is_misspelt_cut_short_or_another_commands_is_noticed():
    assert not unknown_options("tasks list --tasks mine --json")
    assert unknown_options("tasks list --task a --reference --jsn") == {
        "--task",
        "--reference",
        "--jsn",
    }


def test_the_commands_that_are_not_run_are_accepted_as_written():
    text = "\n".join(text for page in PAGES for _, text in blocks(page, "sh", ""))
    commands = [
        shlex.split(line, comments=True) for line in COMMAND.findall(text.replace("\\\n", ""))
    ]
    assert {"serve", "eval", "forge", "import"} <= {words[0] for words in commands}
    for words in commands:
        cli._parser(words).parse_args(words)  # It exits if it refuses them.
        assert not unknown_options(" ".join(words)), words


def test_the_commands_in_sentences_have_real_options():
    prose = (re.sub(r"(?ms)^```.*?^```$", "", page.read_text()) for page in PAGES)
    spans = [" ".join(span.split()) for text in prose for span in re.findall("`([^`]+)`", text)]
    commands = [command for span in spans for command in COMMAND.findall(span)]
    assert any("--" in command for command in commands)
    assert [command for command in commands if unknown_options(command)] == []


@pages_with("py")
def test_the_other_examples_import_real_names(page, importable_ray):
    nodes = [node for _, text in blocks(page, "py") for node in ast.walk(ast.parse(text))]
    ours = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith("patchbench")]
    assert ours
    for node in ours:
        exec(ast.unparse(node), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_table_of_limits_matches_the_code():
    rows = re.findall(
        r"\| ([\d,]+)( MiB)?[ s]* \| `(\w+)` \|", (ROOT / "docs/limits.md").read_text()
    )
    stated = {name: int(n.replace(",", "")) * (2**20 if mib else 1) for n, mib, name in rows}
    names = {name for name in vars(limits) if name.isupper()} - {"KIB", "MIB"}
    assert stated == {name: getattr(limits, name) for name in names}


def test_the_table_of_splits_matches_the_catalog():
    index = open_index()
    rows = re.findall(
        r"^\| `(\w+)` \| (\d+) \| (\d+) \|", (ROOT / "docs/tasks.md").read_text(), re.M
    )
    assert {split: (int(tasks), int(programs)) for split, tasks, programs in rows} == {
        split: (size, len({entry.program for entry in index.entries(split)}))
        for split, size in index.splits().items()
    }
    assert f"| {len(index.entries()):,} built in" in (ROOT / "README.md").read_text()
