from importlib.metadata import version


def test_the_version_is_the_projects(cli):
    assert cli("--version") == (0, f"plybreed {version('plybreed')}\n", "")


def test_the_help_offers_it(cli):
    shown = cli("--help").out
    assert "--version" in shown and "Breed, rate and play" in shown
