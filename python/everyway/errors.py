"""Failures by kind. ``kind`` is the name that the command gives them in JSON."""

from typing import ClassVar


class EverywayError(Exception):
    """Any failure of this package."""

    kind: ClassVar[str]
    _remedy: ClassVar[str] = ""


class BadInputError(EverywayError, ValueError):
    """An argument or an input is wrong. The message names the cause and the remedy."""

    kind = "bad_input"


class NoTotalError(EverywayError):
    """The checkpoints do not give each piece one sound sum."""

    kind = "no_total"


class TimeLimitError(EverywayError, TimeoutError):
    """The time limit ran out before the answer was complete."""

    kind = "time_limit"
    _remedy = "; raise time_limit"


class OutOfMemoryError(EverywayError, MemoryError):
    """The work needs more memory than it may use, or than the system gives."""

    kind = "memory"


class OutOfReachError(EverywayError):
    """No method could finish, so none was started."""

    kind = "out_of_reach"


class CountOverflowError(EverywayError, OverflowError):
    """A count is too large for its counter."""

    kind = "overflow"


class SystemRefusedError(EverywayError, OSError):
    """The operating system refused something, such as a file or a thread."""

    kind = "io"


class CancelledError(EverywayError):
    """The work was stopped before the answer was complete."""

    kind = "cancelled"


class InconsistentError(EverywayError):
    """A result failed an internal check, and is withheld."""

    kind = "inconsistent"
    _remedy = "; run `everyway selftest`"


class InputWarning(UserWarning):
    """An input could be read in another way, or holds what is probably a slip."""


def _of_kind(kind: str, message: str) -> EverywayError:
    error = next(error for error in EverywayError.__subclasses__() if error.kind == kind)
    return error(message + error._remedy)
