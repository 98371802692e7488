"""Timing whole processes."""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("ontograft"))


def run(*command: object) -> tuple[float, float, str]:
    """Seconds, peak gigabytes and output."""
    os.sync()  # so that no step pays for the writes of the one before
    # A process counts its parent's memory into its peak, so a small one starts it.
    seconds, gigabytes, output = json.loads(subprocess.check_output([sys.executable, __file__, *map(str, command)]))
    return seconds, gigabytes, output


if __name__ == "__main__":
    start = time.perf_counter()
    text = subprocess.check_output(sys.argv[1:], text=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([time.perf_counter() - start, peak / 1e9, text]))
