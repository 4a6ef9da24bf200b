"""Saying so when a brain is trained on a game of which it cannot see all."""

import logging

from plybreed.games.game import Game

log = logging.getLogger(__name__)


def note_unseen_numbers(game: Game, subject: str, weighs_features: bool) -> None:
    """For a brain that has no inputs for a game's extra numbers and counts."""
    parts = {"its extra numbers": game.extra_words, "the counts in its cells": game.holds_counts}
    if unseen := " or ".join(name for name, present in parts.items() if present):
        has_features = game.evaluations["classic"] is not game.evaluations.get("material")
        log.warning(
            "Note: %s cannot see all of %s: not %s%s. The recipe any-game learns from them.",
            subject,
            game,
            unseen,
            ", except through FEATURES" * (weighs_features and has_features),
        )
