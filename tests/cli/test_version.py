import tomllib

from tests.helpers import ROOT


def test_the_version_is_the_projects(cli):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert cli("--version") == (0, f"plybreed {version}\n", "")


def test_the_help_offers_it(cli):
    shown = cli("--help").out
    assert "--version" in shown and "Breed, rate and play" in shown
