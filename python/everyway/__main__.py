"""The ``everyway`` command."""

import os
import signal
import sys

from . import _native


def main(script: str | None = None) -> None:
    """Runs the command, and ends the process. ``batch`` and ``bench`` start it again by ``script``."""
    # The command has its own handler, and leaves an ignored signal ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os._exit(_native.command(os.path.abspath(script or sys.argv[0]), ["everyway", *sys.argv[1:]]))


def _installed_script() -> str | None:
    from importlib.metadata import files

    scripts = (file for file in files("everyway") or [] if file.name in ["everyway", "everyway.exe"])
    return next((str(file.locate()) for file in scripts), None)


if __name__ == "__main__":
    main(_installed_script())
