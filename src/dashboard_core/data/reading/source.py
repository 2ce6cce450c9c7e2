"""Opens a path or bytes, unpacks it, and tells the format from the content."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from dashboard_core.data.reading import limits
from dashboard_core.data.reading.table import damaged
from dashboard_core.errors import InputError

TEXT = "text"
KEPT_UNPACKED_BYTES = 2**26
PACKINGS: dict[str, tuple[bytes, Callable[..., Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh\d1AY", bz2.open),
    "xz": (rb"\xfd7zXZ", lzma.open),
}
SIGNATURES = {
    "Excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1[\x00-\x08\x15]",
    "SPSS": rb"\$FL[23]",
    "SPSS portable": rb"(?s).{40}ASCII SPSS PORT FILE",
    "R data": rb"RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}\n",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
}
NOT_TABLES = {
    "a PDF document": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a database": rb"SQLite format",
    "an archive of a kind other than gzip, bzip2 or xz": rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)",
    "JSON": rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")',
    "a formatted document": rb"\{\\rtf",
}


@dataclass(frozen=True)
class File:
    """`open` gives the unpacked bytes from their start."""

    open: Callable[[], IO[bytes]]
    format: str

    def content(self) -> io.BytesIO:
        with self.open() as stream:
            return io.BytesIO(stream.read())


def open_file(source: str | Path | bytes) -> File:
    opener = _opener(source)
    for packing, (signature, _) in PACKINGS.items():
        if re.match(signature, _start(opener)):
            opener = _unpacked(source, packing)
            break
    start = _start(opener)
    if not start:
        raise InputError("The file is empty. Export it again.")
    for what, signature in NOT_TABLES.items():
        if re.match(signature, start):
            raise not_a_table(f"it is {what}")
    return File(opener, next((name for name, signature in SIGNATURES.items() if re.match(signature, start)), TEXT))


def not_a_table(cause: str) -> InputError:
    return InputError(
        f"The file is not a table that can be read: {cause}. Save the data as CSV, Excel, Parquet, SPSS, Stata, SAS "
        "or R data."
    )


def _opener(source: str | Path | bytes) -> Callable[[], IO[bytes]]:
    if isinstance(source, bytes):
        limits.check_bytes(len(source))
        return lambda: io.BytesIO(source)
    path = Path(source)
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError(f'"{path}" is a folder or a device, not a file. Choose the file that holds the table.')
        path.open("rb").close()
    except FileNotFoundError:
        raise InputError(f'The file "{path}" does not exist. Check its name and folder.') from None
    except OSError as error:
        raise InputError(f'The file "{path}" cannot be opened: {error.strerror}.') from None
    limits.check_bytes(size)
    return lambda: path.open("rb")


def _start(opener: Callable[[], IO[bytes]]) -> bytes:
    with opener() as stream:
        return stream.read(256)


def _unpacked(source: str | Path | bytes, packing: str) -> Callable[[], IO[bytes]]:
    """Unpacks once to the end, so that a damaged or oversized file is refused before any row is used."""

    def opener() -> IO[bytes]:
        return PACKINGS[packing][1](io.BytesIO(source) if isinstance(source, bytes) else source)

    try:
        with opener() as stream:
            start = stream.read(KEPT_UNPACKED_BYTES)
            while stream.read(2**22):
                limits.check_unpacked(stream.tell())
            size = stream.tell()
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        raise damaged(packing) from None
    limits.check_unpacked(size)
    return (lambda: io.BytesIO(start)) if size == len(start) else opener
