import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent.parent / "benchmarks"


@pytest.mark.parametrize("path", [p for p in sorted(FOLDER.glob("*.py")) if p.stem != "lexrank"], ids=lambda p: p.stem)
def test_a_benchmark_still_finds_what_it_imports(path, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    assert runpy.run_path(str(path))["__doc__"]
