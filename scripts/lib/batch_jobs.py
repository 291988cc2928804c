"""Reads the job file of scripts/batch. No line is ever handed to a shell."""

from __future__ import annotations

import glob
import json
import os
import re
import shlex
from collections.abc import Iterator
from typing import IO, NamedTuple

MAX_LINE = 1 << 16

# A comment, a word with its quotes still on, or any other character.
TOKEN = re.compile(
    r"""\#.*|(?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\<>|;&$`()])+)|(?P<sign>\S)"""
)


class RefusalError(Exception):
    """A reason to run nothing."""


class BadLineError(Exception):
    """A reason not to run one job."""


class Word(NamedTuple):
    text: str
    # Only a word without quotes has its patterns and its ~ expanded.
    is_bare: bool

    def path(self) -> str:
        return os.path.expanduser(self.text) if self.is_bare else self.text


class Command(NamedTuple):
    words: list[Word]
    source: Word | None

    @staticmethod
    def parse(line: str) -> Command:
        if "\ufffd" in line.partition(" #")[0]:
            raise BadLineError("the line is not UTF-8; save the file as UTF-8")
        words: list[Word] = []
        source, awaits_source = None, False
        for token in TOKEN.finditer(line):
            raw, sign = token["word"], token["sign"]
            if raw:
                is_bare = not re.search(r"""['"\\]""", raw)
                word = Word(raw if is_bare else shlex.split(raw)[0], is_bare)
                if awaits_source:
                    source, awaits_source = word, False
                else:
                    words.append(word)
            elif sign == "<" and not (source or awaits_source):
                awaits_source = True
            elif sign:
                raise BadLineError(f"column {token.start() + 1}: {complaint(sign)}")
        if awaits_source:
            raise BadLineError("no file follows <")
        return Command(words[1:] if words and words[0].text == "everyway" else words, source)

    def arguments(self) -> list[str]:
        """The words, with patterns expanded now, since earlier jobs may have made the files."""
        arguments: list[str] = []
        for word in self.words:
            matches = sorted(glob.glob(word.path())) if word.is_bare else []
            arguments += matches or [word.path()]
        if sum(len(os.fsencode(word)) + 9 for word in arguments) > os.sysconf("SC_ARG_MAX") // 2:
            raise BadLineError("its patterns match more files than one command can take")
        return arguments

    def open_input(self) -> IO[bytes]:
        path = self.source.path() if self.source else os.devnull
        try:
            return open(path, "rb")
        except OSError as error:
            raise BadLineError(f"cannot read {path}: {error.strerror}") from error


def complaint(sign: str) -> str:
    if sign in "'\"":
        return f"the quote {sign} is never closed"
    if sign == "\\":
        return "the line ends in a backslash; write each job on one line"
    return f"{sign} needs a shell, and a job is one command with at most `< FILE`; quote it if text"


def identity(line: str) -> str:
    """What two lines share if they differ only in spacing, quoting, comment or `everyway`."""
    try:
        words, source = Command.parse(line)
    except BadLineError:
        return json.dumps(line)
    expands = [word.is_bare and bool(re.search(r"^~|[*?[]", word.text)) for word in words]
    return json.dumps([[word.text for word in words], expands, source and source.text])


def read_jobs(stream: IO[str], name: str) -> Iterator[tuple[int, str]]:
    """The number and text of each line that holds a job."""
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 2), ""), 1):
        if "\0" in line or len(line.rstrip("\n")) > MAX_LINE:
            raise RefusalError(
                f"{name}, line {number}: this is not text with at most {MAX_LINE} characters a "
                "line; JOBS holds one everyway command a line"
            )
        if line.startswith('{"line":'):
            raise RefusalError(f"{name} holds results; name JOBS first and RESULTS second")
        # Files that were joined keep their byte order marks, and DOS ends a file with Ctrl-Z.
        text = line.strip("\ufeff\x1a").strip()
        if text and not text.startswith("#"):
            yield number, text
