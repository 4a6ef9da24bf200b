from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path
from random import Random

import pytest

import plybreed
from plybreed import IllegalMoveError, InputError, MalformedMoveError
from tests.helpers import load_game, play_moves
from tests.plain_schnapsen import Deal

GAME = load_game("schnapsen")
DEAL = "KH,QH,JH,AC,TS/AH,TC,KC,QS,JD/AD,TD,KD,QD,AS,KS,JS,QC,JC,TH"


def hand(position, side):
    return set(position.pieces(side).values())


def test_random_deals_agree_with_the_plain_rules():
    reasons = Counter()
    for seed in range(400):
        position, random = GAME.position(seed=seed), Random(seed)
        plain = Deal(str(position))
        while moves := position.legal_moves():
            assert sorted(moves) == sorted(plain.moves()), position
            assert [hand(position, side) for side in (0, 1)] == list(map(set, plain.hands))
            move = random.choice(moves[:-1] if seed % 2 and "close" in moves else moves)
            position, plain = position.play(move), plain.after(move)
            assert GAME.position(str(position)).state().tolist() == position.state().tolist()
        assert position.outcome.winner == plain.winner()
        reasons[position.outcome.reason.split()[-1]] += 1
    assert reasons.keys() == {"points", "66", "trick"}


def test_each_card_is_dealt_to_each_place_as_often():
    piles = (str(GAME.position(seed=seed)).split()[0].split("/") for seed in range(4000))
    counts = Counter(
        (place, card)
        for first, second, talon in piles
        for place, cards in enumerate((first, second, talon[:14], talon[15:]))
        for card in cards.split(",")
    )
    assert len(counts) == 80 and all(900 < count < 1100 for count in counts.values())


def test_a_marriage_waits_for_a_trick_and_then_can_win_at_once():
    position = play_moves(GAME.position(DEAL), "KH AH")
    assert "points=0,15 owed=40,0" in str(position)
    assert "points=61,15" in str(position := play_moves(position, "TC AC"))
    late = GAME.position("KS,QS/AS,TS/- trump=H points=46,60").play("QS")
    assert late.outcome == (0, "66 points")


def test_a_closer_who_falls_short_loses_despite_the_last_trick():
    facts = "points=40,10"
    assert play_moves(GAME.position(f"AS/JS/- trump=H {facts}"), "AS JS").outcome.winner == 0
    assert play_moves(GAME.position(f"AS/JS/JC,JH closed=1 {facts}"), "AS JS").outcome.winner == 1


def test_a_view_names_only_what_has_been_seen():
    position = play_moves(GAME.position(DEAL), "exchange KH")
    assert position.view(1) == (
        "QH,TH,?,?/KC,TC,JD,AH,QS/?,?,?,?,?,?,?,?,?,JH trump=H turn=2 led=KH owed=40,0 shown=QH,TH"
    )
    assert GAME.position(position.view(1)).view(1) == position.view(1)


def could_have_happened(line, viewer, other_hand):
    """Whether the other side could hold this hand now, by replaying its moves since the closing."""
    closing = next(at for at, it in enumerate(line) if it.last_move_name == "close")
    plain = Deal(str(line[0]))
    for position in line[1 : closing + 1]:
        plain = plain.after(position.last_move_name)
    later = [(before.mover, it.last_move_name) for before, it in pairwise(line[closing:])]
    plain.hands[1 - viewer] = [*other_hand, *(move for side, move in later if side != viewer)]
    for _, move in later:
        if move not in plain.moves():
            return False
        plain = plain.after(move)
    return (plain.points(1 - viewer), plain.marriages[1 - viewer]) == truth(line, 1 - viewer)


def truth(line, side):
    plain = Deal(str(line[0]))
    for position in line[1:]:
        plain = plain.after(position.last_move_name)
    return plain.points(side), plain.marriages[side]


@pytest.mark.parametrize("seed", range(12))
def test_guesses_are_just_the_hands_that_fit_the_play(seed):
    position, random = GAME.position(seed=seed).play("close"), Random(seed)
    for _ in range(6):
        position = position.play(random.choice(position.legal_moves()))
        if position.outcome:
            position = position.previous
    line, viewer = position.past(), position.mover
    unseen = hand(position, 1 - viewer) | set(
        str(position).split()[0].split("/")[2].split(",")[:-1]
    )
    fitting = {
        frozenset(cards)
        for cards in combinations(unseen, len(hand(position, 1 - viewer)))
        if could_have_happened(line, viewer, cards)
    }
    guesses = {
        frozenset(hand(position.determinized(it), 1 - viewer)) for it in range(15 * len(fitting))
    }
    assert guesses == fitting


@pytest.mark.parametrize("text", ["ts", " 10S ", "10♠", "T♠\ufe0f"])
def test_a_card_as_people_type_it(text):
    assert GAME.position(DEAL).play(text) == GAME.position(DEAL).play("TS")


def test_a_deal_as_people_type_it():
    typed = DEAL.lower().replace("/", " /\n").replace(",", " ").replace("t", "10") + "  Turn = 1"
    assert GAME.position(typed) == GAME.position(DEAL)


@pytest.mark.parametrize(
    ("moves", "kind", "cause"),
    [
        ("9H", MalformedMoveError, "no card"),
        ("AD", IllegalMoveError, "not in the hand"),
        ("close AC JD", IllegalMoveError, "follow suit"),
        ("AC close", IllegalMoveError, "the lead"),
        ("exchange exchange", IllegalMoveError, "jack of trumps"),
    ],
)
def test_a_bad_move_says_why(moves, kind, cause):
    with pytest.raises(kind, match=cause):
        play_moves(GAME.position(DEAL), moves)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AS/JS", "hand/hand/talon"),
        ("AS/AS/- trump=H", "AS is in two places"),
        ("AS/JS/-", "trump is"),
        ("AS,KS/JS/- trump=H", "as many cards"),
        ("AS/JS/JC,JH", "has 5 cards"),
        ("?/JS/- trump=H", "cannot be unknown"),
        ("AS/?/- trump=H", "19 cards are not named"),
        (f"{DEAL} trump=X", "trump is"),
        (f"{DEAL} point=1,2", "Did you mean 'points'"),
    ],
)
def test_a_bad_deal_says_why(text, cause):
    with pytest.raises(InputError, match=cause):
        GAME.position(text)


def test_each_deal_is_replayed_with_the_hands_swapped_and_reads_back(cli):
    cli("match", "schnapsen", "classic,nodes=100", "random", "--games=6", "--save=deals.pgn")
    with Path("deals.pgn").open() as file:
        tags = [line.split('"')[1] for line in file if line.startswith(("[FEN", "[White"))]
    assert tags[::2] == ["classic,nodes=100", "random"] * 3
    assert tags[1::4] == tags[3::4] and len(set(tags[1::4])) == 3
    assert [it["error"] for it in cli("replay", "deals.pgn", "--json").json["games"]] == [None] * 6


def test_classic_beats_random_play():
    players = (plybreed.load_player(it, GAME) for it in ("classic,nodes=2000", "random"))
    assert plybreed.match(GAME, *players, games=400).score > 0.8
