"""The ways in which alpha-beta departs from minimax, and the facts that make each one pay.

Each is a bit. docs/explanations/search.md describes them, with the reasons.
"""

from collections.abc import Callable, Iterable

from plybreed.games.tactics import Facts
from plybreed.support.errors import known_name

FEATURES: dict[str, Callable[[Facts], object]] = {}
"""By name, in the order of their bits: whether it suits a game."""


def _feature(name: str, suits: Callable[[Facts], object]) -> int:
    FEATURES[name] = suits
    return 1 << len(FEATURES) - 1


TT_CUTOFFS = _feature("tt-cutoffs", lambda _: True)
REPETITION = _feature("repetition", lambda _: True)
QUIESCENCE = _feature("quiescence", lambda it: it.tactical)
CHECK_EXTENSION = _feature("check-extension", lambda it: it.has_checks)
SINGLE_REPLY = _feature("single-reply-extension", lambda it: it.compulsory_captures)
FUTILITY = _feature("futility", lambda it: it.gradual)
LMR = _feature("lmr", lambda it: it.gradual)
LMP = _feature("lmp", lambda it: it.wide)
NULL_MOVE = _feature("null-move", lambda it: it.zugzwang_is_rare)
SEE = _feature("see", lambda it: it.has_exchanges)
TT_EVAL = _feature("tt-eval", lambda it: it.has_exchanges)
ASPIRATION = _feature("aspiration", lambda it: it.pieces_move)
CONTINUATION_HISTORY = _feature("continuation-history", lambda it: it.pieces_move)
CORRECTION_HISTORY = _feature("correction-history", lambda it: it.structure)
NEAR_STONES = _feature("near-stones", lambda it: it.local)
THREAT_REPLIES = _feature("threat-replies", lambda it: it.has_threats)
STAR1 = _feature("star1", lambda _: True)
VCF = _feature("vcf", lambda it: it.finds_wins)
VCT = _feature("vct", lambda it: it.finds_wins)
SINGULAR = _feature("singular-extension", lambda it: it.has_exchanges)
PROBCUT = _feature("probcut", lambda it: it.compulsory_captures)
POLICY = _feature("policy", lambda it: it.has_policy)
CUT_NODES = _feature("cut-nodes", lambda it: it.has_exchanges)
DELTA_PRUNING = _feature("delta-pruning", lambda it: it.has_exchanges)
HISTORY_PRUNING = _feature("history-pruning", lambda it: it.has_exchanges)
HISTORY_FEEDBACK = _feature("history-feedback", lambda it: it.has_exchanges)
RAZORING = _feature("razoring", lambda it: it.has_policy)
REFUTATIONS = _feature("refutations", lambda it: it.has_policy)
ODDS_PRUNING = _feature("odds-pruning", lambda it: it.tells_end)
ODDS_REDUCTIONS = _feature("odds-reductions", lambda it: it.tells_end)

PLAIN = TT_CUTOFFS | REPETITION | STAR1  # these rest on no fact, and on no unit of evaluation
BY_POLICY = POLICY | RAZORING | REFUTATIONS  # these need a learned move order
BY_ODDS = ODDS_PRUNING | ODDS_REDUCTIONS  # and these an evaluation that is in log odds
PRUNING = FUTILITY | LMR | LMP | NULL_MOVE | SEE | PROBCUT | BY_ODDS


def feature_name(text: str) -> str:
    """The name of the feature that a user's text means."""
    return known_name(text, FEATURES, "search feature")


def choose_features(facts: Facts, without: Iterable[str]) -> int:
    unwanted = set(map(feature_name, without))
    chosen = (suits(facts) and name not in unwanted for name, suits in FEATURES.items())
    return sum(1 << place for place, wanted in enumerate(chosen) if wanted)
