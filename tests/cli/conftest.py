import os
import signal
import sys
from typing import NamedTuple

import pytest

from referee.cli import main


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capfd, tmp_path):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spit-referee", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return Result(ending.value.code, *capfd.readouterr())

    handler, umask = signal.getsignal(signal.SIGTERM), os.umask(0o022)
    yield run
    signal.signal(signal.SIGTERM, handler)
    os.umask(umask)


@pytest.fixture
def first_seconds(opening_video):
    """The bytes of a recording that broke off soon after the deal."""
    return opening_video.read_bytes()[: opening_video.stat().st_size // 3]
