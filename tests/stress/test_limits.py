import pytest

from tests.stress.limits import EXCESSES


@pytest.mark.parametrize("excess", EXCESSES, ids=lambda it: f"{it.command[:30]} {it.cause}")
def test_input_past_a_limit_is_refused_with_the_limit(cli, tmp_path, excess):
    done = cli(*excess.prepare(tmp_path))
    assert done.code in (1, 2) and excess.cause in done.out + done.err
    assert [path.name for path in tmp_path.iterdir()] == [excess.file] * bool(excess.file)
