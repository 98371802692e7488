"""Installs Ontograft into new environments outside the checkout, from a wheel and from a git URL, and runs the demo."""

import re
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

import requests
from processes import run

ROOT = Path(__file__).parents[1].absolute()


def try_out(name: str, requirement: str, folder: Path) -> None:
    venv.create(folder, with_pip=True)
    pip = [folder / "bin/pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt"]
    installing, start = run(*pip, requirement)[0], time.perf_counter()
    command = [folder / "bin/ontograft", "--workspace", folder / "demo"]
    with subprocess.Popen([*command, "demo", "--port", "0"], cwd=folder, stdout=subprocess.PIPE, text=True) as demo:
        try:
            link = next(line.strip() for line in demo.stdout or () if "/login?token=" in line)
            page, ready = (browser := requests.Session()).get(link), time.perf_counter() - start
            files = [link.partition("/login")[0] + path for path in re.findall(r'"(/static/.*?)"', page.text)]
            assert page.url.endswith("/review") and files and all(browser.get(file).ok for file in files)
        finally:
            demo.terminate()
    assert "brass instrument" in run(*command, "proposals", "--kind", "relation")[2]
    size = run("du", "-sm", folder / "lib")[2].split()[0]
    print(f"From {name}: installed in {installing:.0f} s, {size} MB. The demo's queue shows after {ready:.0f} s.")
    # The advice for a missing extra must work as it is printed.
    plot = [*command, "evaluate", "--plot", folder / "plot.png"]
    advice = subprocess.run(plot, capture_output=True, text=True).stderr.partition("Install it with: ")[2]
    run("sh", "-c", f"{advice.strip()} --quiet")
    run(folder / "bin/python", "-P", "-c", "import learners.evaluation.plot")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, ROOT)
        try_out("a wheel", str(next(Path(scratch).glob("*.whl"))), Path(scratch, "wheel"))
        try_out("a git URL", f"git+{ROOT.as_uri()}", Path(scratch, "git"))
