import sys

import pytest


@pytest.mark.parametrize(
    ("module", "package", "words"),
    [
        ("distributed", "'dask[distributed]>=", "learn a/1.txt --scheduler unused"),
        ("matplotlib", "'matplotlib>=", "evaluate --plot a.png"),
        ("gensim", "'gensim>=", "classify a/1.txt --examples . --model word2vec"),
    ],
)
def test_a_missing_extra_is_named_with_its_install_command(zoo, cli, monkeypatch, tmp_path, module, package, words):
    for name in ("a/1", "a/2", "b/1", "b/2"):
        (tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / f"{name}.txt").write_text(f"A dog and a tree, {name}.")
    monkeypatch.chdir(tmp_path / "texts"), monkeypatch.setitem(sys.modules, module, None)
    result = cli(*words.split(), "-w", zoo.path)
    assert (result.exit_code, result.stderr.count(">=")) == (2, 1)
    assert f"Install it with: {sys.executable} -m pip install {package}" in result.stderr
