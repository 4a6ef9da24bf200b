"""A brain whose scripts were made to guide tree search: some for its priors, some for playouts."""

from collections.abc import Mapping
from typing import Any, Self

from plybreed.brains.brain import Explanation, Offer
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.guiding import new_guide
from plybreed.brains.scripts.pseudocode import write_briefly
from plybreed.brains.scripts.syntax import Script
from plybreed.brains.seats import Guide
from plybreed.games.game import Game
from plybreed.support.errors import InputError

SCALE = 1000  # the lead in score that makes a move e times as likely


class GuideBrain(ScriptBrain):
    """Its own scripts give the priors. They run once for a node, and so may be dear."""

    kind, offers, searcher = "guide", ScriptBrain.offers | Offer.PLAYOUTS, "mcts"

    def __init__(self, scripts: tuple[Script, ...], playouts: ScriptBrain) -> None:
        self.playouts = playouts
        super().__init__(scripts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GuideBrain) and self.fields() == other.fields()

    def __hash__(self) -> int:
        return hash((super().__hash__(), self.playouts))

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        own = {key: it for key, it in fields.items() if key != "playouts"}
        if not isinstance(fields.get("playouts"), dict):
            raise InputError("A guide needs a table [playouts], with three scripts of its own.")
        try:
            playouts = ScriptBrain.from_fields(fields["playouts"], game)
        except InputError as error:
            raise InputError(f"In [playouts]: {error}") from None
        return cls(ScriptBrain.from_fields(own, game).scripts, playouts)

    def fields(self) -> dict[str, Any]:
        return {**super().fields(), "playouts": self.playouts.fields()}

    def guide(self, game: Game, candidates: int) -> Guide:
        return new_guide(game, self.parameters(), self.playouts.parameters(), SCALE, candidates)

    def with_scripts(self, scripts: tuple[Script, ...]) -> ScriptBrain:
        return GuideBrain(scripts, self.playouts)

    def explain(self, game: Game) -> Explanation:
        priors, sensors = super().explain(game), game.sensors
        lines = write_briefly(self.playouts.scripts, sensors) or ["  any move"]
        text = (
            f"It guides tree search. A move that leads by {SCALE:,} is e times as likely.\n\n"
            + "\n".join(["In playouts it chooses by:", *lines])
            + f"\n\nFor the priors: {priors.text}"
        )
        return priors._replace(text=text, data=priors.data | {"playouts": self.playouts.fields()})
