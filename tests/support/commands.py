"""Runs the command line as a user would."""

import subprocess
import sys
import threading
from contextlib import contextmanager

COMMAND = (sys.executable, "-m", "referee")


@contextmanager
def running(*arguments, command=COMMAND, **options):
    """The process, with its output and errors in one pipe. It is killed at the end, or if the test hangs."""
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options
    with subprocess.Popen([*command, *map(str, arguments)], encoding="utf-8", **options) as process:
        guard = threading.Timer(120, process.kill)
        guard.start()
        try:
            yield process
        finally:
            guard.cancel()
            process.kill()


def read_until(process, text):
    printed = ""
    for line in process.stdout:
        printed += line
        if text in line:
            return printed
    raise AssertionError(f"{text!r} was never printed:\n{printed}")
