"""Giving memory back."""

import platform
import subprocess
import sys

import pytest

BACKLOG = """
import psutil
from referee.common.memory import return_freed_memory

pictures = [b"x" * (100_000 + n) for n in range(1000)]
kept = pictures[::100] + pictures[-1:]
del pictures
before = psutil.Process().memory_info().rss
return_freed_memory()
print(before - psutil.Process().memory_info().rss)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is glibc that keeps it")
def test_the_memory_of_a_backlog_is_given_back_though_some_of_it_is_still_in_use():
    assert int(subprocess.check_output([sys.executable, "-c", BACKLOG])) > 50e6
