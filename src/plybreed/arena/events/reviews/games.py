"""Where games went wrong: each move's loss in winning chances or in return, as a judge sees it."""

from collections.abc import Generator, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from plybreed.arena.events.reviews.hosts import with_hosts
from plybreed.brains.chances import chance_of
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.random_play import return_range
from plybreed.games.score_survey import survey_scores
from plybreed.games.secret_moves import is_sealed
from plybreed.players.built_in import built_in_for, evaluation_scale
from plybreed.players.loading import load_with_defaults
from plybreed.players.searching import TreeSearch
from plybreed.players.strategy import Host, Turn
from plybreed.records.replay import Record
from plybreed.records.transcript import Note
from plybreed.search.requests import Request
from plybreed.support.errors import InputError

LEAST_LOSSES = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05}
GLYPHS = {"blunder": 4, "mistake": 2, "inaccuracy": 6}  # PGN's numbers for ??, ? and ?!
USUAL_JUDGES = "champion,nodes=50000", "mcts,nodes=5000"
NOT_REVIEWED = "It skips a turn or jumps to another position, so it is not reviewed."


class JudgedMove(NamedTuple):
    ply: int
    position: Position
    move: str
    best: str
    before: float
    after: float
    """The mover's expected score, from 0 to 1: with the best move, and with this one."""
    span: float | None = None
    """Past a plain duel those are returns, and this is the range that a loss is set against."""

    @property
    def loss(self) -> float:
        return max(self.before - self.after, 0.0)

    @property
    def judgement(self) -> str | None:
        share = self.loss / (self.span or 1)
        return next((name for name, least in LEAST_LOSSES.items() if share >= least), None)

    @property
    def note(self) -> Note | None:
        if not self.judgement:
            return None
        change, best = (
            " to ".join(map(self.write, (self.before, self.after))),
            self.position.describe(self.best),
        )
        return Note(GLYPHS[self.judgement], f"{self.judgement.title()}: {change}. {best} was best.")

    def write(self, figure: float, decimals: int = 0) -> str:
        return f"{round(figure, 2):z,.7g}" if self.span else f"{figure:.{decimals}%}"


class Review(NamedTuple):
    record: Record
    moves: list[JudgedMove]
    error: str | None


class Judge:
    def __init__(self, text: str | None, game: Game, seed: int, side: int | None = None) -> None:
        """With hidden information, a `side` has only its own moves judged."""
        usual = USUAL_JUDGES["champion" not in built_in_for(game)]
        self.player, self.seed = load_with_defaults(text or usual, game, {}), seed
        self._sides = range(game.players) if side is None else [side]
        self._has_luck = game.has_chance or game.hides_information
        self._counts_returns = not game.is_plain_duel
        self._scale = 1 if isinstance(self.player.strategy, TreeSearch) else evaluation_scale(game)

    def reviews(
        self, records: Iterable[Record], workers: int | None
    ) -> Generator[Review, None, None]:
        """A game with an error is reviewed as far as it could be read."""
        return with_hosts(self.player, self._review, records, workers)

    def _review(self, host: Host, record: Record) -> Review:
        positions = record.positions()
        if any(it.last_move is None for it in positions[1:]):
            return Review(record, [], f"Game {record.number:,}: {NOT_REVIEWED}")
        if positions and positions[0].game != self.player.game:
            wrong = f"It is {positions[0].game}, and the first was {self.player.game}."
            return Review(record, [], f"Game {record.number:,}: {wrong}")
        turns = [it.played_on() for it in positions[:-1]] + positions[-1:]
        by_others = self._has_luck or self._counts_returns
        judge = self._by_other_moves if by_others else self._by_next_position
        return Review(record, list(judge(host, turns)), record.error)

    def _by_next_position(self, host: Host, positions: list[Position]) -> Iterator[JudgedMove]:
        """From the end back, so that the judge's tables know what came next."""
        verdicts = [self._verdict(host, position) for position in reversed(positions)][::-1]
        for ply, ((best, before), (_, after)) in enumerate(pairwise(verdicts)):
            position, move = positions[ply], positions[ply + 1].last_move_name
            chances = (
                abs(position.mover - it) for it in (before, before if move == best else after)
            )
            yield JudgedMove(ply, position, move, best, *chances)

    def _verdict(self, host: Host, position: Position) -> tuple[str, float]:
        """The best move, and the first side's expected score."""
        if outcome := position.outcome:
            return "", 0.5 if outcome.winner is None else 1.0 - outcome.winner
        best, chance = self._search(host, position)
        return best, abs(position.mover - chance)

    def _search(self, host: Host, position: Position, *among: str) -> tuple[str, float]:
        """The best of these moves, or of all, and the mover's expected score."""
        request = Request(host.clock, moves=tuple(map(position.read_move, among)), analysing=True)
        choice = host.choose(Turn(position.determinized(self.seed), self.seed, request))
        if choice.score is None:
            raise self._gives_no_scores()
        if not self._counts_returns:
            return position.name(choice.move), chance_of(choice.score / self._scale)
        even = survey_scores(position.game).mean if position.game.is_duel else 0.0
        return position.name(choice.move), even + choice.score

    def _by_other_moves(self, host: Host, positions: list[Position]) -> Iterator[JudgedMove]:
        """The next position would show what the dice or the cards did, which is no one's fault.

        A choice that sides make at once is not judged, since good play mixes them.
        """
        span = _span_of(positions[-1]) if positions and self._counts_returns else None
        for ply, (position, after) in enumerate(pairwise(positions)):
            if position.mover in self._sides and not (is_sealed(position) or is_sealed(after)):
                best, chances = self._compare(host, position, move := after.last_move_name)
                yield JudgedMove(ply, position, move, best, chances[best], chances[move], span)

    def _compare(self, host: Host, position: Position, move: str) -> tuple[str, dict[str, float]]:
        """The best move, and the chances with it and with this one.

        Tree search hardly looks at a move that it dislikes, so there each gets a search to itself.
        """
        if isinstance(self.player.strategy, TreeSearch):
            best, _ = self._search(host, position)
            return best, {
                it: self._search(host, position, it)[1] for it in dict.fromkeys([best, move])
            }
        found = self.player.analyse(position, all_moves=True, seed=self.seed)
        if not (found.moves and (found.chances or found.samples or found.returns)):
            raise self._gives_no_scores()
        return found.best, found.moves

    def _gives_no_scores(self) -> InputError:
        return InputError(
            f"{self.player.name} gives no winning chances, so it cannot judge. Try champion, "
            "classic, mcts, an evaluation of your own, or an engine that reports its score."
        )


def _span_of(end: Position) -> float:
    """Good play may score far more than random games do."""
    returns = [
        *return_range(end.game),
        *(end.outcome.returns if end.outcome else end.open_scores()),
    ]
    return max(returns) - min(returns)
