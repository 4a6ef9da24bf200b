from types import SimpleNamespace

from plybreed.cli import progress


def test_workers_that_report_together_give_no_estimate_yet(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(progress, "time", clock)
    now = 0
    with progress.games_progress(402) as advance:
        for now in (20, 20.01, 40):  # noqa: B007 - the clock reads it
            advance(2)
    assert capsys.readouterr().err.splitlines() == ["4 of 402 games", "6 of 402 games, 33:00 left"]
