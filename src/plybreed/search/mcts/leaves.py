"""The values of the state that a simulation has reached, which are left in its `values`."""

from plybreed.brains.chances import chance_of
from plybreed.brains.estimates import estimate_from_mover
from plybreed.brains.seats import UNIT
from plybreed.games.returns import fill_returns, leader
from plybreed.games.rules import MOVER
from plybreed.native import copy_words, inline_kernel, kernel
from plybreed.search.mcts.memory import Search
from plybreed.search.mcts.scale import fill_values
from plybreed.search.mcts.tree import value_of


@inline_kernel
def judge_result(search: Search, result: int) -> None:
    simulation = search.simulation
    if search.tree.scale.is_plain:
        simulation.values[0] = value_of(result)
    else:
        _judge_returns(search, result)


@kernel
def judge_prediction(search: Search, score: int) -> None:
    """The brain has just given that score for the mover."""
    simulation, scale = search.simulation, search.tree.scale
    if scale.is_plain:
        chance = chance_of(score / UNIT)
        simulation.values[0] = 1.0 - chance if simulation.state[MOVER] == 1 else chance
        return
    if len(search.predictor.returns):
        copy_words(simulation.returns, search.predictor.returns)
    else:
        estimate_from_mover(search.estimator, simulation.state, score, simulation.returns)
    fill_values(scale, simulation.returns, simulation.values)


@kernel
def judge_unfinished(search: Search, move_count: int) -> None:
    """By the evaluation, or else the scores so far. A side is to move, whose moves are listed."""
    simulation, stakes = search.simulation, search.rules.stakes
    if search.evaluates:
        moves = simulation.moves[:move_count]
        judge_prediction(
            search, search.predictor.predict(simulation.state, moves, simulation.priors)
        )
    elif search.estimator.counts_points:
        estimate_from_mover(search.estimator, simulation.state, 0, simulation.returns)
        fill_values(search.tree.scale, simulation.returns, simulation.values)
    else:
        stakes.scores(simulation.state, simulation.returns)
        judge_result(search, leader(stakes.teams, simulation.returns))


@kernel
def _judge_returns(search: Search, result: int) -> None:
    simulation = search.simulation
    fill_returns(search.rules.stakes, simulation.state, result, simulation.returns)
    fill_values(search.tree.scale, simulation.returns, simulation.values)
