"""The first inputs of tests/stress/fuzzing.py. CI runs them with bounds checks too."""

import pytest

from tests.stress.fuzzing import PARSERS, fuzz


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_input_is_read_or_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert fuzz(name, 300) > 0
