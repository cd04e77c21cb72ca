"""A process's own peak memory, on Linux."""

from pathlib import Path


def peak_megabytes():
    """Not by `getrusage`, whose peak starts at the size of the process that started this one."""
    status = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6
