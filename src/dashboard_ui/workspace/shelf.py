"""A workspace's studies on disk. A part that several share, such as the cohort or a fit, is stored once.

A study file is a zip whose entries are named by their content, so the shelf only takes it apart and puts it together.
"""

import io
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from dashboard_core.errors import InputError
from dashboard_core.permissions import new_private_file

MANIFEST = "manifest.json"
# What is removed must leave the file, since it is patient data.
SETUP = """
    PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
    CREATE TABLE IF NOT EXISTS studies (id TEXT PRIMARY KEY, manifest BLOB);
    CREATE TABLE IF NOT EXISTS parts (number INTEGER PRIMARY KEY, name TEXT UNIQUE, content BLOB);
    CREATE TABLE IF NOT EXISTS uses (study TEXT, part INTEGER, PRIMARY KEY (study, part)) WITHOUT ROWID;
"""
DROP_UNUSED = "DELETE FROM parts WHERE number NOT IN (SELECT part FROM uses)"


class Shelf:
    def __init__(self, path: Path) -> None:
        self.path = path

    def put(self, study_id: str, study_file: bytes) -> None:
        """It replaces a study of that id whole, or not at all."""
        with self._transaction() as database, zipfile.ZipFile(io.BytesIO(study_file)) as archive:
            database.execute("REPLACE INTO studies VALUES (?, ?)", (study_id, archive.read(MANIFEST)))
            database.execute("DELETE FROM uses WHERE study = ?", (study_id,))
            for name in set(archive.namelist()) - {MANIFEST}:
                if not database.execute("SELECT 1 FROM parts WHERE name = ?", (name,)).fetchone():
                    packed = zlib.compress(archive.read(name), 1)
                    database.execute("INSERT INTO parts (name, content) VALUES (?, ?)", (name, packed))
                database.execute("INSERT INTO uses SELECT ?, number FROM parts WHERE name = ?", (study_id, name))
            database.execute(DROP_UNUSED)

    def get(self, study_id: str) -> bytes:
        study_file = io.BytesIO()
        with self._transaction() as database, zipfile.ZipFile(study_file, "w") as archive:
            for (manifest,) in database.execute("SELECT manifest FROM studies WHERE id = ?", (study_id,)):
                archive.writestr(MANIFEST, manifest)
            parts = "SELECT name, content FROM parts JOIN uses ON part = number WHERE study = ?"
            for name, content in database.execute(parts, (study_id,)):
                archive.writestr(name, zlib.decompress(content))
        return study_file.getvalue()

    def keep_only(self, study_ids: set[str]) -> None:
        if not self.path.exists():
            return
        with self._transaction() as database:
            if gone := [row for row in database.execute("SELECT id FROM studies") if row[0] not in study_ids]:
                database.executemany("DELETE FROM studies WHERE id = ?", gone)
                database.executemany("DELETE FROM uses WHERE study = ?", gone)
                database.execute(DROP_UNUSED)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                with suppress(FileExistsError):
                    new_private_file(self.path).close()
            with closing(sqlite3.connect(self.path)) as database, database:
                database.executescript(SETUP)
                yield database
        except (sqlite3.Error, zlib.error, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"The list of studies could not be read or written: {reason}.") from error
