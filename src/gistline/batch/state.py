"""What a job has finished so far: a SQLite file beside the output, which one process at a time may hold."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from gistline.errors import UsageError

FORMAT = 1
Result = dict[str, Any]  # {"summary": ..., "withheld": [column, ...]}, or {"error": message}

_SCHEMA = f"""
    CREATE TABLE settings (name TEXT PRIMARY KEY, digest TEXT);
    CREATE TABLE results (digest TEXT PRIMARY KEY, failed INTEGER, result TEXT);
    PRAGMA user_version = {FORMAT};"""


class State:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def __contains__(self, digest: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM results WHERE digest = ?", (digest,)).fetchone())

    def __getitem__(self, digest: str) -> Result:
        (saved,) = self._database.execute("SELECT result FROM results WHERE digest = ?", (digest,)).fetchone()
        result: Result = json.loads(saved)
        return result

    @property
    def has_summaries(self) -> bool:
        return bool(self._database.execute("SELECT 1 FROM results WHERE NOT failed LIMIT 1").fetchone())

    def error(self, digest: str) -> str | None:
        failed = self._database.execute("SELECT 1 FROM results WHERE digest = ? AND failed", (digest,)).fetchone()
        return self[digest]["error"] if failed else None

    def save(self, results: Iterable[tuple[str, Result]]) -> None:
        """All of them or, if the process dies, none."""
        rows = [(digest, "error" in result, json.dumps(result)) for digest, result in results]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?, ?)", rows)

    def resume(self, settings: Mapping[str, object], path: Path) -> None:
        """Summaries made in two ways must not meet in one output. A URL may hold a key, so only digests are kept."""
        now = {name: hashlib.sha256(ascii(value).encode()).hexdigest() for name, value in settings.items()}
        before = dict(self._database.execute("SELECT name, digest FROM settings"))
        if self.has_summaries and (changed := [name for name in now if now[name] != before.get(name)]):
            raise UsageError(
                f"This job was started with another {', '.join(changed)}. "
                f"Run it as before, or delete {path} to start again."
            )
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", now.items())
            self._database.execute("DELETE FROM results WHERE failed")  # the cause may be gone


@contextmanager
def holding(path: Path, settings: Mapping[str, object]) -> Iterator[State]:
    """The file is deleted when the block completes, or when nothing in it is worth keeping."""
    is_spent = False
    try:
        with closing(sqlite3.connect(path, timeout=0.5)) as database:
            _claim(database, path)
            state = State(database)
            state.resume(settings, path)
            try:
                yield state
                is_spent = True
            finally:
                is_spent = is_spent or not state.has_summaries
    finally:
        if is_spent:
            path.unlink(missing_ok=True)


def _claim(database: sqlite3.Connection, path: Path) -> None:
    foreign = UsageError(f"{path} is damaged, or not the state of a job. Move or delete it to start again.")
    try:
        # The system drops this lock when the process dies, however it dies.
        database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise UsageError(f"Another job is running and holds {path}. Wait for it, or stop it.") from None
        if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise foreign from None
        raise
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version == 0:
        if database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise foreign
        database.executescript(f"BEGIN; {_SCHEMA} COMMIT")
    elif version != FORMAT:
        raise UsageError(f"{path} is in state format {version}. Upgrade gistline to resume it.")
