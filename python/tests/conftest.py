import os
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

SCRIPTS = Path(sysconfig.get_path("scripts"))


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("EVERYWAY", raising=False)


@pytest.fixture
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def command():
    """What the command that the package installs prints."""

    def run(line, text="", status=0):
        ended = subprocess.run([SCRIPTS / "everyway", *line.split()], input=text, capture_output=True, text=True)
        assert ended.returncode == status, ended.stderr
        return ended.stdout.rstrip("\n")

    return run


@pytest.fixture
def script():
    """What some code prints in an interpreter of its own, which must end well."""

    def run(code, **variables):
        words, environment = [sys.executable, "-c", textwrap.dedent(code)], os.environ | variables
        ended = subprocess.run(words, capture_output=True, text=True, timeout=120, env=environment)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout.split()

    return run
