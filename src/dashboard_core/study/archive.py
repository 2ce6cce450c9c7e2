"""Dataclasses in a zip file: JSON, with NumPy arrays beside it. Opening one runs no code.

Every entry is named by its SHA-256, so damage is always noticed and an array that is used twice is stored once.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from dashboard_core.arrays import Array
from dashboard_core.errors import InputError
from dashboard_core.study.schema import FORMAT_VERSION, translated

MAX_UNPACKED_BYTES = 8_000_000_000
MAX_ENTRIES = 1_000_000
MANIFEST = "manifest.json"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError, OverflowError)

Content = TypeVar("Content")


class _Entries:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._written: set[str] = set()
        self._arrays: dict[str, Array] = {}

    def write(self, content: bytes, suffix: str) -> str:
        name = hashlib.sha256(content).hexdigest() + suffix
        if name not in self._written:
            self._written.add(name)
            self._archive.writestr(name, content)
        return name

    def read(self, name: str) -> bytes:
        content = self._archive.read(name)
        if hashlib.sha256(content).hexdigest() != Path(name).stem:
            raise ValueError("an entry has changed")
        return content

    def keep(self, array: Array) -> str:
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        return self.write(buffer.getvalue(), ".npy")

    def array(self, name: str) -> Array:
        if name not in self._arrays:
            self._arrays[name] = np.load(io.BytesIO(self.read(name)), allow_pickle=False)
        return self._arrays[name]


_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def write_archive(
    file: IO[bytes],
    kind: str,
    content: Any,
    attachments: Mapping[str, bytes] | None = None,
    notice: str = "",
    compress: bool = True,
) -> None:
    """`attachments` are named by their file suffix. `notice` tells someone who unzips the file what it holds."""
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, compresslevel=1
    ) as archive:
        entries = _Entries(archive)
        plain = translated(_adapter(type(content)).dump_python(content, context=entries, warnings=False), kind, True)
        manifest = {
            "format": f"cohortbench {kind}",
            "version": FORMAT_VERSION,
            "notice": notice,
            "content": entries.write(json.dumps(plain, default=np.generic.item).encode(), ".json"),
            "attachments": {suffix: entries.write(data, suffix) for suffix, data in (attachments or {}).items()},
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def read_archive(source: str | Path | bytes, kind: str, shape: type[Content]) -> tuple[Content, dict[str, bytes], int]:
    """The content, its attachments, and the version of the format that it was saved in."""
    name = "The file" if isinstance(source, bytes) else f'"{Path(source).name}"'
    try:
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as archive:
            manifest, entries = _manifest(archive, name, kind), _Entries(archive)
            content = _adapter(shape).validate_python(
                translated(json.loads(entries.read(manifest["content"])), kind, False), context=entries
            )
            attachments = {suffix: entries.read(entry) for suffix, entry in dict(manifest["attachments"]).items()}
            return content, attachments, manifest["version"]
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"{name} could not be opened: {error.strerror}.") from error
    except (*DAMAGE, OSError) as error:
        raise InputError(f"{name} is damaged, or is not a cohortbench {kind} file. Use another copy of it.") from error


class OtherKindError(InputError):
    """A sound cohortbench file, but not of the kind asked for."""


def _manifest(archive: zipfile.ZipFile, name: str, kind: str) -> dict[str, Any]:
    listed = archive.infolist()
    if len(listed) > MAX_ENTRIES or sum(entry.file_size for entry in listed) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e9:g} GB or {MAX_ENTRIES:,} parts."
        )
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["version"] > FORMAT_VERSION:
        raise InputError(f"{name} was saved by a newer version of cohortbench. Upgrade to open it.")
    if manifest["format"] != f"cohortbench {kind}":
        raise OtherKindError(f"{name} is not a cohortbench {kind} file.")
    return manifest
