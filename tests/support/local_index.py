"""A package index in a folder: the installed pytest, packed again, and whatever a test adds."""

import io
import os
import tarfile
import zipfile
from importlib import metadata

# A build backend that needs nothing. It runs the statement `before`, and then packs `files`.
BACKEND = """
import os, zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    name, version, files = {name!r}, {version!r}, {files!r}
    {before}
    info = f"{{name}}-{{version}}.dist-info"
    files[f"{{info}}/METADATA"] = f"Metadata-Version: 2.1\\nName: {{name}}\\nVersion: {{version}}\\n" + {fields!r}
    files[f"{{info}}/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[f"{{info}}/entry_points.txt"] = {entry_points!r}
    files[f"{{info}}/RECORD"] = "".join(f"{{path}},,\\n" for path in [*files, f"{{info}}/RECORD"])
    archive = f"{{name}}-{{version}}-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(folder, archive), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return archive
"""  # noqa: E501
BUILD_SYSTEM = '[build-system]\nrequires = {}\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def backend(name, version, files, requires=(), entry_points="", before="pass"):
    fields = "".join(f"Requires-Dist: {line}\n" for line in requires)
    return BACKEND.format(**locals())


class LocalIndex:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def use(self, monkeypatch, cache):
        """Make it the only place that pip is set to look in."""
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("PIP_FIND_LINKS", str(self.folder))
        monkeypatch.setenv("PATCHBENCH_CACHE", str(cache))
        return self

    def use_dated(self, monkeypatch, cache, day_of):
        """As `use`, with pages that give each wheel the upload day `day_of(its file's name)`."""
        self.use(monkeypatch, cache)
        for wheel in self.folder.glob("*.whl"):
            page = self.folder / "simple" / wheel.name.partition("-")[0] / "index.html"
            page.parent.mkdir(parents=True, exist_ok=True)
            time = f"{day_of(wheel.name)}T00:00:00Z"
            with page.open("a") as html:
                html.write(f'<a href="{wheel.as_uri()}" data-upload-time="{time}">{wheel.name}</a>')
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.delenv("PIP_FIND_LINKS")
        monkeypatch.setenv("PIP_INDEX_URL", (self.folder / "simple").as_uri())

    def add_pytest(self):
        for name in ("pytest", "pluggy", "iniconfig", "packaging", "pygments"):
            installed = metadata.distribution(name)
            # Most of Pygments is lexers for other languages, which take a second to compile.
            files = {
                str(file): file.read_binary()
                for file in installed.files
                if file.suffix in (".py", ".pyi") and file.parts[0] != ".."
                if "lexers" not in file.parts
                or file.stem in ("__init__", "_mapping", "python", "diff")
            }
            scripts = installed.read_text("entry_points.txt") or ""
            self.add_wheel(name, installed.version, files, installed.requires or (), scripts)

    def add_wheel(self, name, version, files, requires=(), entry_points=""):
        info = f"{name.replace('-', '_')}-{version}"
        fields = [
            f"Name: {name}",
            f"Version: {version}",
            *(f"Requires-Dist: {r}" for r in requires),
        ]
        files = {
            **files,
            f"{info}.dist-info/METADATA": "\n".join(["Metadata-Version: 2.1", *fields, ""]),
            f"{info}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
            f"{info}.dist-info/entry_points.txt": entry_points,
            f"{info}.dist-info/RECORD": "",
        }
        files[f"{info}.dist-info/RECORD"] = "".join(f"{path},,\n" for path in files)
        with zipfile.ZipFile(self.folder / f"{info}-py3-none-any.whl", "w") as wheel:
            for path, content in files.items():
                wheel.writestr(path, content)

    def add_sdist(self, name, version, files):
        with tarfile.open(self.folder / f"{name}-{version}.tar.gz", "w:gz") as tar:
            for path, text in files.items():
                member = tarfile.TarInfo(f"{name}-{version}/{path}")
                member.size = len(text.encode())
                tar.addfile(member, io.BytesIO(text.encode()))
