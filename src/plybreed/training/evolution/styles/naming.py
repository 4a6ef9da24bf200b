"""A name and a sentence for each style, from the traits in which it stands out from its cast."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from plybreed.native import Floats
from plybreed.training.evolution.styles.tallies import Tallies
from plybreed.training.evolution.styles.traits import Pole, Trait

SURE = 3.0  # standard errors, by which a style must differ from the rest for that to be said
NOTABLE = 0.05  # the least distance from the rest that is worth a word. See `Tallies.points`
RUNNER_UP = 0.5  # what a habit counts for, where another style has more of it
ALSO = 0.5  # of the salience of a style's first habit, which a second needs
MIDDLING = "All-rounder"


class Habit(NamedTuple):
    """A trait in which one style differs from the mean of the others."""

    salience: float
    style: int
    trait: Trait
    own: float
    others: float

    @property
    def pole(self) -> Pole:
        return self.trait.high if self.own > self.others else self.trait.low

    @property
    def evidence(self) -> str:
        own, others = self.trait.write(self.own), self.trait.write(self.others)
        return f"{own} {self.trait.unit}, to the others' {others}"


def name_styles(
    traits: Sequence[Trait], tallies: Tallies, weights: Floats
) -> list[tuple[str, str]]:
    """Each one's name and sentence. The most marked habit in the cast names its style first."""
    habits = sorted(_habits(traits, tallies, weights), key=lambda it: -it.salience)
    marked = [it for it in habits if it.salience >= NOTABLE]
    names, leading = dict[int, str](), dict[int, Habit]()
    for suffix in ("", " Junior"):
        for habit in marked:
            name = habit.pole.name + suffix
            if habit.style not in names and name not in names.values():
                names[habit.style], leading[habit.style] = name, habit
    spare = (MIDDLING + f" {number}" * (number > 1) for number in count(1))
    described = []
    for style in range(len(tallies.games)):
        own = [it for it in marked if it.style == style and style in leading]
        own.sort(key=lambda it: it is not leading[style])
        own = [it for it in own if it.salience >= ALSO * own[0].salience]
        usual = [it for it in habits if it.style == style and it.own != it.others]
        described.append((names.get(style) or next(spare), _sentence(own[:2], usual[:1])))
    return described


def _habits(traits: Sequence[Trait], tallies: Tallies, weights: Floats) -> list[Habit]:
    """One that may be luck has no salience. The traits that vary most come first."""
    means, errors, points = tallies.means, tallies.errors, tallies.points(weights)
    habits = []
    for at in np.argsort(-points.std(axis=0), stable=True).tolist():
        known = np.flatnonzero(np.isfinite(means[:, at])).tolist()
        for style in known if len(known) > 1 else ():
            rest = [it for it in known if it != style]
            own, others = float(means[style, at]), float(means[rest, at].mean())
            error = np.hypot(errors[style, at], np.linalg.norm(errors[rest, at]) / len(rest))
            leads = points[style, at] - points[rest, at]
            salience = abs(leads.mean()) * (1 if leads.min() * leads.max() > 0 else RUNNER_UP)
            shows = traits[at].write(own) != traits[at].write(others)
            is_sure = shows and abs(own - others) > SURE * error
            habits.append(Habit(float(salience) * is_sure, style, traits[at], own, others))
    return habits


def _sentence(marked: Sequence[Habit], usual: Sequence[Habit]) -> str:
    if not marked:
        example = "".join(f", not even in {it.trait.name} ({it.evidence})" for it in usual)
        return f"Stands out in no trait{example}."
    text = " and ".join(f"{it.pole.habit} ({it.evidence})" for it in marked)
    return f"{text[0].upper()}{text[1:]}."
