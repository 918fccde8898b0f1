"""Remembers what each run showed, so that an interrupted forge goes on where it stopped."""

import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from patchbench.errors import InputError

NAME = "forge.jsonl"
FORMAT = 2


class Journal:
    """One JSON line a result. With no folder it remembers nothing beyond this process."""

    def __init__(
        self,
        folder: Path | None = None,
        source: str = "",
        older_name: Callable[[], str] = str,
        name: str = NAME,
    ) -> None:
        """`source` is the project's fingerprint, and `older_name` gives its name in format 1."""
        self._older_name, self._writing = older_name, threading.Lock()
        self._path = folder / name if folder else None
        self._results: dict[str, Any] = {}
        self._header = {"format": FORMAT, "source": source}
        if folder and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            self._read(folder, folder / name)

    def _read(self, folder: Path, path: Path) -> None:
        lines = path.read_text("utf-8", "replace").splitlines() if path.is_file() else []
        if not path.is_file() or (lines and not self._is_ours(lines[0])):
            raise InputError(
                f"{folder} already holds something else, perhaps the tasks of another version of "
                "this project. Choose another --out, or remove that folder."
            )
        for line in lines[1:]:
            try:
                self._results.update(json.loads(line))
            except (ValueError, TypeError):  # cut short by a kill; that run is simply made again
                continue

    def _is_ours(self, header: str) -> bool:
        return header == json.dumps(self._header) or header == json.dumps(
            {"format": 1, "source": self._older_name()}
        )

    def get(self, key: str) -> Any:
        return self._results.get(key)

    def put(self, key: str, result: Any) -> None:
        if self._results.get(key) == result:
            return
        self._results[key] = result
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._writing, self._path.open("a", encoding="utf-8") as file:
                header = "" if file.tell() else json.dumps(self._header)
                file.write(f"{header}\n{json.dumps({key: result})}")
