"""Giving freed memory back to the system."""

import ctypes
import platform


def return_freed_memory() -> None:
    """glibc keeps the most that each thread ever held, so each backlog of pictures would add to it for good."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
