"""Where the notes go that the command writes on standard error."""

import logging
import sys
import warnings

from .errors import InputWarning


def log(text: str) -> None:
    logging.getLogger("everyway").info("%s", text)


def warn(text: str) -> None:
    """Warns at the line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, InputWarning, stacklevel=level)
