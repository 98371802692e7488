import re
import subprocess
import sys

from tests.support import ROOT


def test_kill_9_loses_nothing_and_half_applies_nothing(demo_folder):
    """The benchmark, which fails at the first fault, with fewer kills."""
    options = ["--kills", "3", "--learn-kills", "1", "--learnt", demo_folder]
    report = subprocess.check_output([sys.executable, ROOT / "benchmarks/crashes.py", *options], text=True)
    assert dict(re.findall(r"(\w+): (\d+) kills", report)) == {"accept": "3", "undo": "3", "import": "3", "learn": "1"}
