"""The results file of scripts/batch.

A record is appended as soon as its job ends, and the last record of a job stands. So a run can be
killed at any moment. Only at its end is the file put in order, if it is not, by an atomic rename.
The index of jobs and records is a temporary database on disk, which keeps memory flat.
"""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from batch_jobs import RefusalError, identity

SCHEMA = """
    PRAGMA cache_size = -256;
    PRAGMA journal_mode = OFF;
    CREATE TABLE jobs (line INTEGER PRIMARY KEY, command, identity, repeat, place, status);
    CREATE UNIQUE INDEX by_identity ON jobs (identity, repeat);
    CREATE TABLE records (place INTEGER PRIMARY KEY, line, is_exact);
"""
START = b'{"line":'
# Two streams of a mebibyte, with every byte escaped, fit.
MAX_RECORD_BYTES = 1 << 24
# A quicker job is cheaper to run again after a power cut than to sync.
SYNC_SECONDS = 0.1


class Job(NamedTuple):
    line: int
    command: str
    # 1 for the first line with this command, 2 for the second, and so on.
    repeat: int


def encode(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def decode(text: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        return None
    kinds = {"line": int, "command": str, "repeat": int, "status": str}
    is_record = isinstance(record, dict) and all(type(record.get(k)) is kinds[k] for k in kinds)
    return record if is_record and 0 < record["repeat"] < 1 << 63 else None


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


class Results:
    def __init__(self, path: Path, jobs: Iterable[tuple[int, str]]) -> None:
        self.path, self.archive = path, Path(f"{path}.old")
        self.index = sqlite3.connect("")
        self.index.executescript(SCHEMA)
        for line, command in jobs:
            self.index.execute(
                "INSERT INTO jobs SELECT :line, :command, :identity, coalesce(max(repeat), 0) + 1,"
                " NULL, NULL FROM jobs WHERE identity = :identity",
                {"line": line, "command": command, "identity": identity(command)},
            )
        if not self.statuses():
            raise RefusalError("there are no jobs; write one everyway command a line")
        self.file = self.open_alone()
        self.read()

    def open_alone(self) -> IO[bytes]:
        if self.path.exists() and not self.path.is_file():
            raise RefusalError(f"{self.path} is not a plain file; name one for the results")
        file = self.path.open("a+b")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A run that has just ended may have put a new file in this one's place.
            if os.path.samestat(os.fstat(file.fileno()), self.path.stat()):
                return file
        except BlockingIOError:
            pass
        raise RefusalError(f"another batch is writing {self.path}; wait, or name another file")

    def read(self) -> None:
        place = self.file.seek(0)
        for number, text in enumerate(iter(lambda: self.file.readline(MAX_RECORD_BYTES), b""), 1):
            is_last = not text.endswith(b"\n") and len(text) < MAX_RECORD_BYTES
            if record := decode(text):
                self.enter(record, place)
                if is_last:
                    self.file.write(b"\n")
            # A kill tears a record, and a power cut may leave zeros for the rest of it.
            elif is_last and START.startswith(text.rstrip(b"\0")[: len(START)]):
                self.file.truncate(place)
            elif text.strip():
                raise RefusalError(
                    f"{self.path}, line {number}: this is no record of a batch, so the file is left"
                    " as it is; delete that line, or name another file for the results"
                )
            place += len(text)

    def enter(self, record: dict[str, Any], place: int) -> None:
        """Makes the record at `place` that of its job, if it has one."""
        key = (identity(record["command"]), record["repeat"])
        query = "SELECT line, command FROM jobs WHERE identity = ? AND repeat = ?"
        job = self.index.execute(query, key).fetchone()
        line, is_exact = job and job[0], job == (record["line"], record["command"])
        self.index.execute("INSERT INTO records VALUES (?, ?, ?)", (place, line, is_exact))
        update = "UPDATE jobs SET place = ?, status = ? WHERE line = ?"
        self.index.execute(update, (place, record["status"], line))

    def unfinished(self, retry: bool) -> Iterator[Job]:
        query = (
            "SELECT line, command, repeat FROM jobs WHERE line > ?"
            " AND (status IS NULL OR ? AND status != 'ok') ORDER BY line LIMIT 1"
        )
        line = 0
        while row := self.index.execute(query, (line, retry)).fetchone():
            line = row[0]
            yield Job(*row)

    def append(self, job: Job, outcome: dict[str, Any]) -> None:
        record = job._asdict() | outcome
        place = self.file.seek(0, os.SEEK_END)
        self.file.write(encode(record))
        self.file.flush()
        if record["seconds"] >= SYNC_SECONDS:
            sync(self.file)
        self.enter(record, place)

    def is_in_order(self) -> bool:
        last = 0
        for line, is_exact in self.index.execute(
            "SELECT line, is_exact FROM records ORDER BY place"
        ):
            if not is_exact or line <= last:
                return False
            last = line
        return True

    def text_at(self, place: int) -> bytes:
        self.file.seek(place)
        return self.file.readline()

    def put_in_order(self) -> int:
        """Leaves a record for each finished job, and returns how many went to the archive."""
        sync(self.file)
        if self.is_in_order():
            return 0
        retired = 0
        for (place,) in self.index.execute(
            "SELECT records.place FROM records LEFT JOIN jobs USING (line)"
            " WHERE jobs.place IS NOT records.place ORDER BY records.place"
        ):
            with self.archive.open("ab") as archive:
                archive.write(self.text_at(place))
            retired += 1
        if retired:
            with self.archive.open("ab") as archive:
                sync(archive)

        target = self.path.resolve()
        draft = target.with_name(f".{target.name}.everyway-new")
        query = "SELECT line, command, place FROM jobs WHERE place IS NOT NULL ORDER BY line"
        with draft.open("wb") as file:
            for line, command, place in self.index.execute(query):
                record = json.loads(self.text_at(place))
                file.write(encode(record | {"line": line, "command": command}))
            sync(file)
        shutil.copymode(target, draft)
        draft.replace(target)
        return retired

    def statuses(self) -> dict[str, int]:
        """The number of jobs with each status."""
        tally: dict[str, int] = {}
        for (status,) in self.index.execute("SELECT coalesce(status, 'missing') FROM jobs"):
            tally[status] = tally.get(status, 0) + 1
        return tally
