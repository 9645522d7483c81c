"""Measurements kept between runs, under hashes of all that they depend on."""

import sqlite3
import threading
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from mtqa_plugin.files import cache_folder

FILE_NAME = "results-1.sqlite"
ROW_FORMAT = "checksummed-3"  # Part of each key, so that releases with other rows can share the file.
CHECKSUM_BYTES = 4
LIMIT_BYTES = 2**30
KEYS_PER_QUERY = 500
LOCK_WAIT_SECONDS = 10
SELECT = "SELECT key, CAST(value AS BLOB) FROM results WHERE key IN ({})"


class ResultCache:
    """A bounded store that threads and processes may share. If it fails, the run goes on without it.

    Without a path it is private and vanishes on closing, which still spares a run its own repeats.
    """

    def __init__(self, path: Path | None, limit_bytes: int = LIMIT_BYTES):
        self._path, self._limit_bytes = path, limit_bytes
        self.problem = ""  # Why results are not being kept, if they are not.
        self._lock = threading.Lock()
        self._database = self._open()

    @classmethod
    def of_user(cls, enabled: bool) -> "ResultCache":
        return cls(cache_folder() / FILE_NAME if enabled else None)

    def get(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        """The values that are there and whole. A damaged one counts as missing."""
        wanted = list(keys)
        rows: dict[bytes, bytes] = {}
        with self._lock:
            try:
                for start in range(0, len(wanted), KEYS_PER_QUERY):
                    some = wanted[start : start + KEYS_PER_QUERY]
                    rows.update(self._database.execute(SELECT.format(",".join("?" * len(some))), some))
            except sqlite3.Error as error:
                self._leave(error)
        stored = ((key, row) for key in wanted if (row := rows.get(key)))
        return {key: value for key, row in stored if _row(key, value := row[CHECKSUM_BYTES:]) == row}

    def put(self, results: Mapping[bytes, bytes]) -> None:
        if not results:
            return
        rows = [(key, _row(key, value)) for key, value in results.items()]
        with self._lock:
            try:
                with self._database:
                    self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)
                    while self._bytes_used() > self._limit_bytes and self._drop_oldest():
                        pass
            except sqlite3.Error as error:
                self._leave(error)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _open(self) -> sqlite3.Connection:
        if self._path:
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                return _connect(self._path)
            except (OSError, sqlite3.Error) as error:
                self._give_up(error)
        return _connect("")

    def _leave(self, error: sqlite3.Error) -> None:
        self._database.close()
        self._give_up(error)
        self._database = self._open()

    def _give_up(self, error: Exception) -> None:
        """Go on with a private store. A damaged file is deleted, so that the next run starts afresh."""
        if self._path:
            self.problem = f"The result cache {self._path} could not be used ({error})."
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                for ending in ("", "-wal", "-shm"):
                    with suppress(OSError):
                        Path(f"{self._path}{ending}").unlink()
        self._path = None

    def _bytes_used(self) -> int:
        pages, free, size = (
            self._database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return (pages - free) * size

    def _drop_oldest(self) -> int:
        oldest = "SELECT rowid FROM results ORDER BY rowid LIMIT 256"
        return self._database.execute(f"DELETE FROM results WHERE rowid IN ({oldest})").rowcount


def _row(key: bytes, value: bytes) -> bytes:
    """SQLite notices damage to its structure, but not to the bytes of a value."""
    return zlib.crc32(key + value).to_bytes(CHECKSUM_BYTES) + value


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(
        path, timeout=LOCK_WAIT_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False
    )
    try:
        # Of two processes that switch a new file to WAL at once, one is refused without waiting.
        with suppress(sqlite3.OperationalError):
            database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA wal_autocheckpoint = 8000")
        database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
    except sqlite3.Error:
        database.close()
        raise
    return database
