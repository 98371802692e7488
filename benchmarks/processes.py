"""Timing whole processes."""

import os
import subprocess
import sys
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("ontograft"))


def run(*command: object, status: int = 0) -> tuple[float, float, str]:
    """Seconds, peak gigabytes and output."""
    os.sync()  # so that no step pays for the writes of the one before
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    assert process.stdout
    output = process.stdout.read()
    _, ending, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(ending) == status, (command, output)
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, output
