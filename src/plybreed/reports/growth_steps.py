"""Monte Carlo tree search as a sequence of steps, in the form that `tree_steps` gives."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.reports.tree import as_odds
from plybreed.search.mcts.growth import GrowthStep

Data = dict[str, Any]
Path = tuple[int, ...]


def tell_growth(root: Position, simulations: Sequence[GrowthStep], plays_out: bool) -> Data:
    """Each simulation takes two steps. A node shows its points and visits, as `2.5/4`."""
    story = _Story(root)
    for number, simulation in enumerate(simulations, 1):
        story.select(number, simulation)
        story.back_up(simulation, plays_out)
    best = (simulations[-1].best,)
    story.conclude(best, len(simulations))
    return {"nodes": story.nodes, "steps": story.steps, "summary": "", "grows": True}


class _Story:
    def __init__(self, root: Position) -> None:
        self.positions, self.numbers = {Path(): root}, dict[Path, int]()
        self.nodes, self.steps = list[Data](), list[Data]()
        self.visits, self.points = Counter[Path](), dict[Path, float]()
        self._add_node(())
        self._step((), "The tree starts as the root alone.", {})

    def select(self, number: int, simulation: GrowthStep) -> None:
        paths = _paths(simulation)
        known = [self._label(it) for it in paths if it in self.numbers]
        for path in paths[len(known) :]:
            self.positions[path] = self.positions[path[:-1]].after(path[-1])
            self._add_node(path)
        new = [self._label(it) for it in paths[len(known) :]]
        means = "by UCT" + " and the dice" * self._crosses_chance(paths[: len(known)])
        parts = [f"Selection follows {' '.join(known)}, {means}."] * bool(known)
        parts += [f"Expansion adds {' '.join(new)}."] * bool(new)
        self._step(paths[-1], " ".join([f"Simulation {number}.", *parts]), {})

    def back_up(self, simulation: GrowthStep, plays_out: bool) -> None:
        paths, game, values = [(), *_paths(simulation)], self.positions[()].game, simulation.values
        if game.is_plain_duel:
            first, second = game.look.names
            results = {1: f"a win for {first}", 0: f"a win for {second}", 0.5: "a draw"}
            result = results.get(values[0], f"{values[0]:.0%} for {first}")
        else:
            named = zip(values, game.look.names, strict=True)
            result = ", ".join(f"{round(value, 2):g} for {name}" for value, name in named)
        for path, means in zip(paths, simulation.means, strict=True):
            self.visits[path] += 1
            side, points = self._chooser(path), self.points.get(path, 0)
            self.points[path] = means[side] * self.visits[path] if means else points + values[side]
        source = "A random playout gives" if plays_out else "The evaluation gives"
        source = "The result here is known:" if simulation.is_proven else source
        tallies = {self.numbers[it]: {"value": self._tally(it)} for it in paths}
        weighing = ", and weighs each roll by its odds" * self._crosses_chance(paths[1:])
        text = f"{source} {result}. Backpropagation counts it along the path{weighing}."
        self._step(paths[-1], text, tallies)

    def conclude(self, best: Path, simulations: int) -> None:
        why = f"had {self.visits[best]} of the {simulations} simulations"
        if self.visits[best] < max(self.visits[it] for it in self.numbers if len(it) == 1):
            why += ". A known result outweighs visits"
        text = f"The best move is {self._label(best)}, which {why}."
        self._step((), text, {0: {"best": self.numbers.get(best)}})

    def _crosses_chance(self, paths: Sequence[Path]) -> bool:
        return any(self.positions[it[:-1]].mover == CHANCE for it in paths)

    def _chooser(self, path: Path) -> int:
        """The side whose points a node shows: the last one to make a move on the way to it."""
        mover = self.positions[path[:-1]].mover
        return self._chooser(path[:-1]) if mover == CHANCE else mover

    def _tally(self, path: Path) -> str:
        return f"{round(self.points[path], 1):zg}/{self.visits[path]}"

    def _label(self, path: Path) -> str:
        parent = self.positions[path[:-1]]
        return parent.describe(parent.name(path[-1]))

    def _add_node(self, path: Path) -> None:
        root, parent, position = (self.positions[it] for it in ((), path[:-1], path))
        game, kinds = root.game, {root.mover: "max", CHANCE: "chance"}
        is_roll = path and parent.mover == CHANCE
        self.nodes.append(
            {
                "kind": "leaf"
                if position.outcome
                else kinds.get(position.mover, "min" if game.is_duel else "max"),
                "odds": as_odds(parent.chances()[parent.name(path[-1])]) if is_roll else None,
                "move": self._label(path) if path else "",
                "parent": self.numbers.get(path[:-1]),
                "ply": len(path),
                "step": len(self.steps),
            }
        )
        self.numbers[path] = len(self.numbers)

    def _step(self, path: Path, text: str, others: dict[int, Data]) -> None:
        self.steps.append({"node": self.numbers[path], "text": text, "shows": {}, "others": others})


def _paths(simulation: GrowthStep) -> list[Path]:
    return list(accumulate((move,) for move in simulation.moves))
