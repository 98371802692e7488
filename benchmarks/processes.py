"""Starting and timing whole processes."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("ontograft"))


def run(*command: object) -> tuple[float, float, str]:
    """Seconds, peak gigabytes and output."""
    os.sync()  # so that no step pays for the writes of the one before
    # A process counts its parent's memory into its peak, so a small one starts it.
    seconds, gigabytes, output = json.loads(subprocess.check_output([sys.executable, __file__, *map(str, command)]))
    return seconds, gigabytes, output


@contextmanager
def serving(workspace: Path) -> Iterator[dict[str, str]]:
    """Yields the server's `url` and `login`."""
    command = [COMMAND, "serve", "-w", str(workspace), "--port", "0", "--json"]
    quiet = os.environ | {"ONTOGRAFT_SERVER_LOG_LEVEL": "warning"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=quiet) as server:
        assert server.stdout
        try:
            yield json.loads("".join(server.stdout.readline() for _ in range(4)))
        finally:
            server.terminate()


if __name__ == "__main__":
    start = time.perf_counter()
    text = subprocess.check_output(sys.argv[1:], text=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([time.perf_counter() - start, peak / 1e9, text]))
