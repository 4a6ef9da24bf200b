from plybreed.support.settings import Settings
from plybreed.training import trainers
from plybreed.training.recipe import Origin, Recipe


def test_every_setting_is_described():
    def sections(kind):
        for child in kind.__subclasses__():
            yield from (child, *sections(child))

    ours = ("plybreed.training", "plybreed.brains")
    kinds = {it for it in sections(Settings) if it.__module__.startswith(ours)} - {Origin}
    kinds -= {it for it in kinds if it.__module__.endswith("own_operators")}  # in no recipe
    tables = {"search", "measure", "origin", "genome", "scoring", "pairing", "selection"}
    tables |= {"variation", "playoff", "islands", "shape", "design", "learning", "starts"}
    tables |= {"rewards", "teacher", "kind", "network", "gumbel", "alphazero", "td", "cfr"}
    tables |= {"guide", "styles"}
    bare = [
        (kind.__name__, name)
        for kind in kinds
        for name in kind.model_fields
        if not kind.describe(name) and name not in tables
    ]
    assert {Recipe, *(it.recipe for it in trainers.OWN_TRAINERS.values())} <= kinds and bare == []
