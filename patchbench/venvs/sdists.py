"""Fetches a source distribution from the index that pip is set to use, running none of its code.

`pip download` cannot do this: it runs an sdist's build backend to learn its metadata.
"""

import hashlib
import os
import ssl
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from pathlib import Path, PurePosixPath
from typing import cast

import httpx2
from packaging.version import Version
from unearth import Package, PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.errors import HashMismatchError, UnpackError
from unearth.fetchers import Fetcher, PyPIClient

from patchbench import limits
from patchbench.errors import InputError
from patchbench.venvs.pip_settings import PipSettings, pip_settings


def download(wanted: str, folder: Path, sha256: str | None = None) -> Path:
    """Save the newest sdist that meets a requirement, checking it against `sha256` if given."""
    return download_dated(wanted, folder, sha256)[0]


def download_dated(
    wanted: str, folder: Path, sha256: str | None = None
) -> tuple[Path, date | None]:
    """Like `download`, with the day of its release if the index gives one."""
    try:
        finder = _finder(pip_settings("install", "download"))
        found = sorted(finder.find_matches(wanted), key=_is_prerelease)  # and then newest first
        link = next((package.link for package in found if not package.link.is_wheel), None)
        if link is None:
            cause = "has only wheels, which hold no tests," if found else "was not found"
            raise InputError(
                f"{wanted} {cause} on the index that pip is set to use. Check the name, the "
                "version and `pip config list`, or give a folder or a git URL."
            )
        folder.mkdir(parents=True, exist_ok=True)
        archive = finder.download(link, folder)
    except (httpx2.HTTPError, HashMismatchError, UnpackError, OSError) as error:
        raise InputError(f"{wanted} could not be downloaded: {error}") from error
    if sha256 and (actual := file_hash(archive)) != sha256:
        raise InputError(
            f"{archive.name} has the SHA-256 {actual}, not the pinned {sha256}, so it was not "
            "unpacked. Check which index pip is set to use."
        )
    return archive, link.upload_time.date() if link.upload_time else None


def _is_prerelease(package: Package) -> bool:
    return Version(package.version or "0").is_prerelease


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unpack(archive: Path, folder: Path) -> Path:
    """Write an archive's files under `folder`, and return the project's top folder.

    Only plain files are ever made: a link to another member becomes a copy of it.
    """
    try:
        for name, data in _members(archive):
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts:
                raise InputError(f"{archive.name} is unsafe: {name!r} would land outside it.")
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        cause = str(error).splitlines()[0].rstrip(":")
        raise InputError(f"{archive.name} is not a readable sdist: {cause}") from error
    tops = list(folder.glob("*"))
    return tops[0] if len(tops) == 1 and tops[0].is_dir() else folder


def _members(archive: Path) -> Iterator[tuple[str, bytes]]:
    files = size = 0

    def admit(member_size: int) -> None:
        nonlocal files, size
        files, size = files + 1, size + member_size
        if files > limits.SDIST_FILES or size > limits.SDIST_BYTES:
            raise InputError(
                f"{archive.name} unpacks to more than {limits.SDIST_FILES} files or "
                f"{limits.SDIST_BYTES // limits.MIB} MiB. Unpack the part you want and forge that."
            )

    if archive.suffix == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                admit(entry.file_size)
                if not entry.is_dir():
                    yield entry.filename, zipped.read(entry)
        return
    with tarfile.open(archive) as tar:
        links = []
        for member in tar:
            admit(member.size)
            if member.issym() or member.islnk():
                links.append(member)
            elif file := tar.extractfile(member):
                yield member.name, file.read()
        for member in links:
            try:
                file = tar.extractfile(member)
            except (KeyError, RecursionError):  # it points outside the archive, or at itself
                continue
            if file:
                data = file.read()
                admit(len(data))
                yield member.name, data


def _finder(settings: PipSettings) -> PackageFinder:
    indexes = []
    if not settings.no_index:
        main = settings.index_url or PackageFinder().sources[0]["url"]
        indexes = [main, *settings.extra_index_urls]
    folder = os.path.isdir(settings.cert or "")
    context = ssl.create_default_context(
        cafile=None if folder else settings.cert, capath=settings.cert if folder else None
    )
    if settings.client_cert:
        context.load_cert_chain(settings.client_cert)
    session = PyPIClient(
        trusted_hosts=settings.trusted_hosts,
        verify=context if settings.cert or settings.client_cert else True,
        proxy=settings.proxy,
        timeout=settings.timeout,
    )
    session.auth = MultiDomainBasicAuth(index_urls=indexes, prompting=False)
    finder = PackageFinder(cast(Fetcher, session), ignore_compatibility=True)
    finder.sources.clear()
    for index in indexes:
        finder.add_index_url(index)
    for link in settings.find_links:
        finder.add_find_links(link)
    return finder
