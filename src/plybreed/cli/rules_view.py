"""How `show` ends for a script: the short scripts that will do for it, and what its rules earn."""

from dataclasses import asdict
from textwrap import fill, indent
from typing import Any

from plybreed.arena.events.matches import MatchResult
from plybreed.arena.ratings.means import Estimate, write_estimate
from plybreed.brains.scripts.pseudocode import PAGE_WIDTH, write_briefly
from plybreed.cli.common import columns
from plybreed.games.game import Game
from plybreed.training.ablation import Ablation, Trial

MOST_ROWS = 12


class RulesView:
    def __init__(self, ablation: Ablation, game: Game, source: str) -> None:
        """`source` is the text that loads the whole script."""
        self._rules, self._without, self._short = ablation
        self._game, self._source = game, source

    def data(self) -> dict[str, Any]:
        rules = [
            {
                "rule": number,
                "script": self._rules.role(number),
                "text": self._rules.write(number, self._game.sensors),
                "without": asdict(trial.result),
            }
            for number, trial in self._without.items()
        ]
        short = [
            {"player": self._name(it), "lines": self._lines(it), "match": asdict(it.result)}
            for it in self._short
        ]
        return {"rules": rules, "short_scripts": short}

    def text(self) -> str:
        return "\n\n".join([*self._describe_short_scripts(), *self._describe_rules()])

    def _describe_short_scripts(self) -> list[str]:
        if not self._short:
            lines = write_briefly(self._rules.keeping(self._without), self._game.sensors)
            heading = "These games show no shorter script to be nearly as strong. In brief, it is:"
            return ["\n".join([heading, *lines])]
        rows = [["player", "rules", f"{self._unit} lost", "95% interval", "games"]]
        rows += [
            [self._name(it), str(len(it.rules)), *_write_loss(it.result)] for it in self._short
        ]
        return [
            "Short scripts that are nearly as strong, each of which loads as a player:",
            indent(columns(rows, left=[0]), "  "),
            "\n".join(["The shortest:", *self._lines(self._short[-1])]),
        ]

    def _describe_rules(self) -> list[str]:
        numbers = list(self._without)
        rows = [["rule", self._unit, "95% interval", "games", "", ""]] + [
            [
                str(number),
                *_write_loss(self._without[number].result),
                self._rules.role(number),
                self._rules.write(number, self._game.sensors),
            ]
            for number in numbers[:MOST_ROWS]
        ]
        heading = (
            "Its rules, weightiest first. Each is worth what the script loses without it, in games "
            "against the whole script with no search:"
        )
        notes = []
        if any(_may_be_nothing(self._without[it].result) for it in numbers[:MOST_ROWS]):
            notes.append("Where an interval holds 0, the rule may do nothing that others do not.")
        if rest := numbers[MOST_ROWS:]:
            notes.append(f"The other {len(rest)} are worth less. --json lists them all.")
        table = indent(columns(rows, left=[4, 5]), "  ")
        return [fill(heading, PAGE_WIDTH), table, *["\n".join(notes)] * bool(notes)]

    @property
    def _unit(self) -> str:
        return "Elo" if next(iter(self._without.values())).result.has_elo else "return"

    def _name(self, trial: Trial) -> str:
        return f"{self._source},keep={'+'.join(map(str, trial.rules))}"

    def _lines(self, trial: Trial) -> list[str]:
        return write_briefly(self._rules.keeping(trial.rules), self._game.sensors)


def _write_loss(result: MatchResult) -> list[str]:
    """The figure, its interval and the games. One that the games do not bound is left out."""
    games = f"{result.games:,}"
    mean, high, low = (None if it is None else -it for it in _lead(result))
    if not result.has_elo:
        return [*write_estimate(Estimate(mean or 0.0, low, high)), games]
    figure = "" if mean is None else f"{mean:z.0f}"
    if low is None or high is None:
        bound = f"over {low:z.0f}" if low is not None else f"under {high:z.0f}" if high else ""
        return [figure, bound, games]
    return [figure, f"{low:z.0f} to {high:z.0f}", games]


def _lead(result: MatchResult) -> tuple[float | None, float | None, float | None]:
    if result.has_elo:
        return result.elo, result.elo_low, result.elo_high
    return result.lead, result.lead_low, result.lead_high


def _may_be_nothing(result: MatchResult) -> bool:
    _, low, high = _lead(result)
    return (low is None or low <= 0) and (high is None or high >= 0)
