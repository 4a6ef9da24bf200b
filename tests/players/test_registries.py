from plybreed.players.storage import BRAINS


def test_each_brain_is_listed_under_its_own_kind():
    assert [BRAINS[name].kind for name in BRAINS.built_in] == list(BRAINS.built_in)
